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

// Where each instruction has its own jump to the next, the processor foresees far more of them.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define LABELS(name, flow, a, b, c) &&BRM_VM_##name##_0, &&BRM_VM_##name##_1,
#define LABEL(name) \
    name:
#define DISPATCH goto *labels[op->code]
#else
#define LABEL(name)
#define DISPATCH continue
#endif

#define WHEN(name, form)      \
    case 2 * (name) + (form): \
        LABEL(name##_##form)
#define GO_TO(next)  \
    {                \
        op = (next); \
        DISPATCH;    \
    }

// clang-format off
#define END(name, does)    WHEN(name, 0) WHEN(name, 1) return NULL;
#define STEP(name, does)   WHEN(name, 0) does; GO_TO(op + 1)        WHEN(name, 1) does; return NULL;
#define JUMP(name, does)   WHEN(name, 0) does; GO_TO(brm_jump(op)) WHEN(name, 1) does; return NULL;
#define GO(name, does)     WHEN(name, 0) WHEN(name, 1) GO_TO(does)
#define SWITCH(name, does) WHEN(name, 0) WHEN(name, 1) GO_TO(brm_jump(op + 1 + (does)))
#define CALL(name, does)   WHEN(name, 0) WHEN(name, 1) if (!(does)) GO_TO(op + 1) \
                           brm_push_frame(vm, op); GO_TO(brm_jump(op))
#define TEST(name, does)   WHEN(name, 0) if (does) GO_TO(brm_jump(op)) GO_TO(op + 1) \
                           WHEN(name, 1) if (does) GO_TO(op + 1) GO_TO(brm_jump(op))
// clang-format on
#define CASE(name, flow, a, b, c) flow(BRM_VM_##name, BRM_DO_##name(op, a(0), b(1), c(2)))

const brm_op *brm_interpret(brm_vm *vm, const brm_op *op)
{
    brm_record *record = vm->record;
#ifdef __GNUC__
    static const void *const labels[] = {BRM_INSTRUCTIONS(LABELS)};
    DISPATCH;
#endif
    for (;;) {
        switch (op->code) {
            BRM_INSTRUCTIONS(CASE)
        default:
            BRM_UNREACHABLE();
        }
    }
}

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#undef AT
#undef FIELD
#undef REG
#undef NUM
#undef NONE
#undef LABELS
#undef LABEL
#undef DISPATCH
#undef WHEN
#undef GO_TO
#undef END
#undef STEP
#undef JUMP
#undef GO
#undef SWITCH
#undef TEST
#undef CALL
#undef CASE
