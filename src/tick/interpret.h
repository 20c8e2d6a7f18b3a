// Runs instructions up to an END.
#ifndef BRM_TICK_INTERPRET_H
#define BRM_TICK_INTERPRET_H

#include "bramble/internal/vm.h"

brm_run_fn brm_interpret;

// Compiled code leaves what is rare to the interpreter.
BRM_INLINE void brm_run(brm_vm *vm, const brm_op *op)
{
    if (BRM_RARELY((op = vm->code->run(vm, op)) != NULL)) {
        brm_interpret(vm, op);
    }
}

#endif
