#include "tick/request.h"

#include "tick/expr.h"
#include "tick/leaves.h"
#include "tick/stop.h"
#include "tick/visit.h"
#include "world/variables.h"

static uint32_t mail(const brm_thread *thread, uint32_t offset)
{
    return thread->plan->layout->mailbox + offset;
}

brm_mail_phase brm_mail_phase_of(const brm_thread *thread)
{
    return thread->plan->layout->mailbox == 0
               ? BRM_MAIL_EMPTY
               : (brm_mail_phase)brm_load_u8(thread->record, mail(thread, BRM_MAIL_PHASE));
}

void brm_set_mail_phase(brm_thread *thread, brm_mail_phase phase)
{
    brm_store_u8(thread->record, mail(thread, BRM_MAIL_PHASE), (uint8_t)phase);
    brm_note_write(thread, BRM_MAILBOX_BIT);
}

const brm_op *brm_enter_request(brm_thread *thread, const brm_op *op)
{
    if (!thread->plan->is_handled[brm_node_of(thread, op->node)->clause->symbol->index]) {
        return op->no;
    }
    uint32_t value_count = thread->value_count;
    const brm_value *args = brm_push_args(thread, op->node);
    brm_commit(thread);
    brm_store_u8(thread->record, op->state + BRM_REQUEST_SENT, false);
    brm_capture_args(thread, op->node, op->state + BRM_REQUEST_ARGS, args);
    thread->value_count = value_count;
    thread->effects++;
    return brm_unless_halted(thread, brm_before(op->node), op->yes);
}

const brm_op *brm_resume_request(brm_thread *thread, const brm_op *op)
{
    brm_mail_phase phase = brm_mail_phase_of(thread);
    if (brm_load_u8(thread->record, op->state + BRM_REQUEST_SENT) == 0) {
        if (phase == BRM_MAIL_EMPTY) {
            brm_store_u8(thread->record, op->state + BRM_REQUEST_SENT, true);
            brm_store_u32(thread->record, mail(thread, BRM_MAIL_ASKER), op->node);
            brm_set_mail_phase(thread, BRM_MAIL_ASKED);
        }
    } else if (phase != BRM_MAIL_ASKED && phase != BRM_MAIL_PLAYING) {
        brm_set_mail_phase(thread, BRM_MAIL_EMPTY);
        return phase == BRM_MAIL_SUCCEEDED ? op->yes : op->no;
    }
    return brm_rest(thread, op);
}

void brm_withdraw_request(brm_thread *thread, brm_node node)
{
    if (brm_load_u8(thread->record, brm_node_of(thread, node)->state + BRM_REQUEST_SENT) != 0) {
        brm_set_mail_phase(thread, BRM_MAIL_EMPTY);
    }
}

const brm_symbol *brm_offer_request(brm_thread *thread)
{
    const brm_layout *layout = thread->plan->layout;
    brm_mail_phase phase = brm_mail_phase_of(thread);
    if ((phase != BRM_MAIL_ASKED && phase != BRM_MAIL_REFUSED) ||
        (layout->busy != NULL && brm_load_int(thread->record, layout->busy->offset) > 0)) {
        return NULL;
    }
    brm_node asker = brm_load_u32(thread->record, mail(thread, BRM_MAIL_ASKER));
    const brm_plan_node *node = brm_node_of(thread, asker);
    const brm_symbol *request = node->clause->symbol;
    uint32_t value_count = thread->value_count;
    const brm_value *args = brm_push_captured(thread, asker, node->state + BRM_REQUEST_ARGS);
    thread->call.node = asker;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        brm_write(thread, &layout->places[request->params[i]->index], brm_cell_of(&args[i]), false);
    }
    thread->value_count = value_count;
    return request;
}

void brm_play_request(brm_thread *thread, brm_node state)
{
    brm_store_u32(thread->record, mail(thread, BRM_MAIL_STATE), state);
    brm_set_mail_phase(thread, BRM_MAIL_PLAYING);
}

void brm_finish_request(brm_thread *thread, brm_node first, brm_node end, bool succeeds)
{
    if (brm_mail_phase_of(thread) != BRM_MAIL_PLAYING) {
        return;
    }
    brm_node player = brm_load_u32(thread->record, mail(thread, BRM_MAIL_STATE));
    if (player >= first && player < end) {
        brm_set_mail_phase(thread, succeeds ? BRM_MAIL_SUCCEEDED : BRM_MAIL_FAILED);
    }
}
