#include "tick/request.h"

#include "tick/leaves.h"
#include "world/variables.h"

static uint32_t mail(const brm_thread *thread, uint32_t offset)
{
    return thread->plan->layout->mailbox + offset;
}

brm_mail_phase brm_mail_phase_of(const brm_thread *thread)
{
    return thread->plan->layout->mailbox == 0
               ? BRM_MAIL_EMPTY
               : (brm_mail_phase)brm_load_u8(thread->vm.record, mail(thread, BRM_MAIL_PHASE));
}

void brm_set_mail_phase(brm_thread *thread, brm_mail_phase phase)
{
    brm_store_u8(thread->vm.record, mail(thread, BRM_MAIL_PHASE), (uint8_t)phase);
    brm_note_write(thread, BRM_MAILBOX_BIT);
}

bool brm_request_has_ended(brm_thread *thread, const brm_op *op)
{
    brm_record *record = thread->vm.record;
    uint32_t sent = brm_node_of(thread, op->node)->state + BRM_REQUEST_SENT;
    brm_mail_phase phase = brm_mail_phase_of(thread);
    if (brm_load_u8(record, sent) == 0) {
        if (phase == BRM_MAIL_EMPTY) {
            brm_store_u8(record, sent, true);
            brm_store_u32(record, mail(thread, BRM_MAIL_ASKER), op->node);
            brm_set_mail_phase(thread, BRM_MAIL_ASKED);
        }
    } else if (phase != BRM_MAIL_ASKED && phase != BRM_MAIL_PLAYING) {
        brm_set_mail_phase(thread, BRM_MAIL_EMPTY);
        thread->vm.status = phase == BRM_MAIL_SUCCEEDED ? BRM_SUCCESS : BRM_FAILURE;
        return true;
    }
    return false;
}

void brm_withdraw_request(brm_thread *thread, const brm_op *op)
{
    uint32_t sent = brm_node_of(thread, op->node)->state + BRM_REQUEST_SENT;
    if (brm_load_u8(thread->vm.record, sent) != 0) {
        brm_set_mail_phase(thread, BRM_MAIL_EMPTY);
    }
}

void brm_offer_request(brm_thread *thread, const brm_op *op)
{
    (void)op;
    const brm_layout *layout = thread->plan->layout;
    brm_mail_phase phase = brm_mail_phase_of(thread);
    if ((phase != BRM_MAIL_ASKED && phase != BRM_MAIL_REFUSED) ||
        (layout->busy != NULL && brm_load_int(thread->vm.record, layout->busy->offset) > 0)) {
        return;
    }
    brm_node asker = brm_load_u32(thread->vm.record, mail(thread, BRM_MAIL_ASKER));
    const brm_symbol *request = brm_node_of(thread, asker)->clause->symbol;
    const brm_value *args = brm_kept_args(thread, asker);
    thread->vm.call.node = asker;
    for (uint32_t i = 0; i < request->decl.param_count; i++) {
        brm_write(thread, &layout->places[request->params[i]->index], brm_cell_of(&args[i]), false);
    }
    thread->turn.request = request;
}

bool brm_handles_request(brm_thread *thread, const brm_op *op)
{
    return thread->turn.request == brm_node_of(thread, op->node)->clause->symbol;
}

// From now on the request stands or falls with that state or graph.
static void play(brm_thread *thread, brm_node state)
{
    brm_store_u32(thread->vm.record, mail(thread, BRM_MAIL_STATE), state);
    brm_set_mail_phase(thread, BRM_MAIL_PLAYING);
}

static void finish(brm_thread *thread, brm_node first, brm_node end, bool succeeds)
{
    if (brm_mail_phase_of(thread) != BRM_MAIL_PLAYING) {
        return;
    }
    brm_node player = brm_load_u32(thread->vm.record, mail(thread, BRM_MAIL_STATE));
    if (player >= first && player < end) {
        brm_set_mail_phase(thread, succeeds ? BRM_MAIL_SUCCEEDED : BRM_MAIL_FAILED);
    }
}

void brm_take_request(brm_thread *thread, const brm_op *op)
{
    brm_notify_value(thread, BRM_NOTICE_TAKE, op->node, thread->turn.request->decl.name,
                     brm_zero(BRM_NONE));
    thread->turn.request = NULL;
    play(thread, thread->turn.graph);
}

void brm_await_transitions(brm_thread *thread, const brm_op *op)
{
    (void)op;
    brm_turn *turn = &thread->turn;
    if (turn->taken == turn->asked) {
        finish(thread, turn->graph, turn->graph + 1, true);
    } else if (brm_mail_phase_of(thread) == BRM_MAIL_PLAYING) {
        brm_set_mail_phase(thread, BRM_MAIL_TAKEN);
        turn->for_request = turn->asked;
    }
}

void brm_play_request(brm_thread *thread, const brm_op *op)
{
    if (brm_mail_phase_of(thread) == BRM_MAIL_TAKEN &&
        thread->turn.taken == thread->turn.for_request) {
        play(thread, op->node);
    }
}

void brm_refuse_request(brm_thread *thread, const brm_op *op)
{
    (void)op;
    if (thread->turn.request != NULL) {
        brm_set_mail_phase(thread, BRM_MAIL_REFUSED);
    }
}

void brm_finish_request(brm_thread *thread, const brm_op *op)
{
    finish(thread, op->operands[1], op->operands[2], op->operands[0] != 0);
}

void brm_end_with_graph(brm_thread *thread, const brm_op *op)
{
    if (brm_mail_phase_of(thread) == BRM_MAIL_TAKEN) {
        play(thread, op->node);
        finish(thread, op->node, op->node + 1, op->operands[0] != 0);
    }
}
