// Runs instructions up to an END.
#ifndef BRM_TICK_INTERPRET_H
#define BRM_TICK_INTERPRET_H

#include "bramble/internal/vm.h"

void brm_interpret(brm_vm *vm, const brm_op *op);

// Compiled code leaves what is rare to the interpreter.
BRM_INLINE void brm_run(brm_vm *vm, const brm_op *op)
{
    if (vm->code->run == NULL || (op = vm->code->run(vm, op)) != NULL) {
        brm_interpret(vm, op);
    }
}

#endif
