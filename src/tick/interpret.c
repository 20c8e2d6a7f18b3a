// The run loop.
#include "tick/interpret.h"

#include "base/compiler.h"
#include "bramble/internal/instructions.h"

#define AT(i) (vm->bases[op->bases[i]] + op->operands[i])
#define FIELD(i) ((char *)record + op->operands[i])
#define REG(i) \
    ((brm_value *)((char *)vm->registers + op->operands[i] - offsetof(brm_value, as_vec3)))
#define NUM(i) (op->operands[i])
#define NONE(i) 0

#define END(code, does) \
    case code:          \
        return;
#define STEP(code, does) \
    case code:           \
        does;            \
        op++;            \
        break;
#define JUMP(code, does)   \
    case code:             \
        does;              \
        op = brm_jump(op); \
        break;
#define TEST(code, does)                     \
    case code:                               \
        op = (does) ? brm_jump(op) : op + 1; \
        break;                               \
    case (code) + 1:                         \
        op = (does) ? op + 1 : brm_jump(op); \
        break;
#define CALL(code, does)                                               \
    case code:                                                         \
        op = (does) ? (brm_push_frame(vm, op), brm_jump(op)) : op + 1; \
        break;
#define GO(code, does) \
    case code:         \
        op = (does);   \
        break;
#define SWITCH(code, does)              \
    case code:                          \
        op = brm_jump(op + 1 + (does)); \
        break;
#define CASE(name, flow, a, b, c) flow(2 * BRM_VM_##name, BRM_DO_##name(op, a(0), b(1), c(2)))

void brm_interpret(brm_vm *vm, const brm_op *op)
{
    brm_record *record = vm->record;
    for (;;) {
        switch (op->code) {
            BRM_INSTRUCTIONS(CASE)
        default:
            BRM_UNREACHABLE();
        }
    }
}

#undef AT
#undef FIELD
#undef REG
#undef NUM
#undef NONE
#undef END
#undef STEP
#undef JUMP
#undef TEST
#undef CALL
#undef GO
#undef SWITCH
#undef CASE
