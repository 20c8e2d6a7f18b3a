#include "emit/shape.h"

#include "base/hash.h"
#include "tick/interpret.h"

typedef enum operand_kind {
    KIND_NONE,
    KIND_AT,
    KIND_FIELD,
    KIND_REG,
    KIND_NUM,
} operand_kind;

#define DESCRIBE(name, flow, a, b, c) {#name, BRM_FLOW_##flow, {KIND_##a, KIND_##b, KIND_##c}},
static const struct {
    char name[16];
    uint8_t flow, operands[3];
} descriptions[] = {BRM_INSTRUCTIONS(DESCRIBE)};
#undef DESCRIBE

brm_flow brm_flow_of(const brm_op *op)
{
    return (brm_flow)descriptions[op->code / 2].flow;
}

const char *brm_name_of(const brm_op *op)
{
    return descriptions[op->code / 2].name;
}

bool brm_falls_through(const brm_op *op)
{
    brm_flow flow = brm_flow_of(op);
    return flow == BRM_FLOW_STEP || flow == BRM_FLOW_TEST || flow == BRM_FLOW_CALL ||
           op->code / 2 == BRM_VM_STOP;
}

static brm_fixed_operand fix_field(const brm_plan *plan, uint32_t offset)
{
    if (offset < sizeof(brm_record)) {
        return (brm_fixed_operand){
            offset == offsetof(brm_record, pc) ? BRM_PC_OPERAND : BRM_FLAGS_OPERAND, 0};
    }
    return offset < plan->layout->size
               ? (brm_fixed_operand){BRM_VARIABLE, offset - (uint32_t)sizeof(brm_record)}
               : (brm_fixed_operand){BRM_STATE, 0};
}

brm_fixed_operand brm_fix_operand(const brm_plan *plan, const brm_op *op, uint32_t which)
{
    uint8_t kind = descriptions[op->code / 2].operands[which];
    uint32_t offset = op->operands[which];
    if (kind == KIND_NONE || kind == KIND_NUM) {
        return kind == KIND_NUM ? (brm_fixed_operand){BRM_NUMBER, offset}
                                : (brm_fixed_operand){BRM_NO_OPERAND, 0};
    }
    switch (op->bases[which]) {
    case BRM_IN_RECORD:
        return fix_field(plan, offset);
    case BRM_IN_REGISTERS:
        return (brm_fixed_operand){kind == KIND_REG ? BRM_REGISTER : BRM_REGISTER_CONTENT,
                                   offset / (uint32_t)sizeof(brm_value)};
    case BRM_IN_CONSTANTS:
        return (brm_fixed_operand){BRM_CONSTANT, offset};
    default:
        return (brm_fixed_operand){BRM_THREAD_OPERAND, 0};
    }
}

uint64_t brm_shape_of(const brm_plan *plan)
{
    uint64_t hash = BRM_VM_VERSION;
    for (const brm_op *op = plan->code.ops; op < plan->code.ops + plan->code.op_count; op++) {
        hash = brm_hash_number(hash, (uint64_t)(brm_jump(op) - plan->code.ops) << 8 | op->code);
        for (uint32_t which = 0; which < 3; which++) {
            brm_fixed_operand operand = brm_fix_operand(plan, op, which);
            hash = brm_hash_number(hash, (uint64_t)operand.number << 8 | (uint64_t)operand.kind);
        }
    }
    return hash;
}

void brm_find_compiled(brm_plan *plan)
{
    const brm_name_table *compiled = &plan->registry->compiled;
    if (compiled->count > 0 && plan->code.run == brm_interpret) {
        uint64_t shape = brm_shape_of(plan);
        const brm_compiled_tree *tree =
            brm_name_table_find(compiled, (const char *)&shape, sizeof shape);
        plan->code.run = tree != NULL ? tree->run : brm_interpret;
    }
}
