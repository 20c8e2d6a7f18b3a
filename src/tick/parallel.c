#include "tick/parallel.h"

#include "tick/listeners.h"
#include "tick/stop.h"

void brm_enter_parallel(brm_thread *thread, const brm_op *op)
{
    brm_shelve(thread);
    brm_note_parallel_entered(thread, op->node);
    brm_store_u32(thread->record, op->state + BRM_PARALLEL_SUCCESSES, 0);
    brm_store_u32(thread->record, op->state + BRM_PARALLEL_FAILURES, 0);
    for (uint32_t i = 0; i < brm_node_of(thread, op->node)->child_count; i++) {
        uint32_t strand = op->state + BRM_PARALLEL_STRANDS + i * (uint32_t)sizeof(brm_pc);
        brm_store_u32(thread->record, strand, BRM_PC_FRESH);
    }
}

const brm_op *brm_visit_strand(brm_thread *thread, const brm_op *op)
{
    brm_pc pc = brm_load_u32(thread->record, op->strand);
    if (BRM_RARELY(thread->is_halted)) {
        return brm_abandon(thread, brm_at(brm_node_of(thread, op->node)->parent));
    }
    if (pc >= BRM_PC_DONE) {
        return pc == BRM_PC_DONE ? op->no : op->yes;
    }
    return BRM_RARELY(thread->is_further_pass) ? brm_reopen_strand(thread, pc)
                                               : brm_open_strand(thread, pc);
}

const brm_op *brm_end_strand(brm_thread *thread, const brm_op *op)
{
    brm_node id = brm_node_of(thread, op->node)->parent;
    const brm_plan_node *node = brm_node_of(thread, id);
    bool succeeded = op->status == BRM_SUCCESS;
    uint32_t tally = node->state + (succeeded ? BRM_PARALLEL_SUCCESSES : BRM_PARALLEL_FAILURES);
    uint32_t count = brm_load_u32(thread->record, tally) + 1;
    uint32_t need = node->clause->need;
    brm_store_u32(thread->record, tally, count);
    brm_store_u32(thread->record, op->strand, BRM_PC_DONE);
    if (node->kind != BRM_CLAUSE_RACE &&
        count < (succeeded ? need : node->child_count - need + 1)) {
        return op->no;
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_stop_nodes(thread, node->children[i], BRM_STOP_PARALLEL, op->node);
    }
    return brm_unless_halted(thread, brm_before(id), op->yes);
}
