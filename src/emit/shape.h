// What generated C takes from a tree's instructions, and so what must agree for it to fit. It reads
// all else, such as constants and call sites, from the instructions as they run.
#ifndef BRM_EMIT_SHAPE_H
#define BRM_EMIT_SHAPE_H

#include "bramble/internal/instructions.h"
#include "plan/plan.h"

typedef enum brm_flow {
    BRM_FLOW_END,
    BRM_FLOW_STEP,
    BRM_FLOW_TEST,
    BRM_FLOW_JUMP,
    BRM_FLOW_CALL,
    BRM_FLOW_GO,
    BRM_FLOW_SWITCH,
} brm_flow;

brm_flow brm_flow_of(const brm_op *op);
const char *brm_name_of(const brm_op *op);

// Whether the next instruction can follow it.
bool brm_falls_through(const brm_op *op);

// An operand, in terms that are the same on every platform and for any bindings.
typedef struct brm_fixed_operand {
    enum {
        BRM_NO_OPERAND,
        BRM_NUMBER,
        BRM_PC_OPERAND,
        BRM_FLAGS_OPERAND,
        BRM_VARIABLE, // `number` counts from the end of the header
        BRM_STATE,    // its offset is read from the instruction
        BRM_REGISTER,
        BRM_REGISTER_CONTENT,
        BRM_CONSTANT,
        BRM_THREAD_OPERAND, // as STATE
    } kind;
    uint32_t number;
} brm_fixed_operand;

brm_fixed_operand brm_fix_operand(const brm_plan *plan, const brm_op *op, uint32_t which);

uint64_t brm_shape_of(const brm_plan *plan);

// Has the plan run as compiled code, if its world has any that fits.
void brm_find_compiled(brm_plan *plan);

#endif
