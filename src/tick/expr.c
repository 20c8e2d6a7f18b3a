#include "tick/expr.h"

#include "world/log.h"
#include "world/variables.h"

void brm_do_operator(brm_thread *thread, const brm_op *op)
{
    uint32_t packed = op->operands[2];
    brm_operation how = {(uint8_t)packed, (uint8_t)(packed >> 8), (uint8_t)(packed >> 16)};
    brm_cell left = brm_load_cell(brm_operand_at(thread, op, 0), (brm_type)how.left);
    brm_cell right = brm_load_cell(brm_operand_at(thread, op, 1), (brm_type)how.right);
    brm_store_cell(brm_operand_at(thread, op, 0), (brm_type)(packed >> 24),
                   brm_compute(how, left, right));
}

void brm_do_vector(brm_thread *thread, const brm_op *op)
{
    brm_value *axes = brm_register_at(thread, op, 0);
    axes->as_vec3 = (brm_vec3){axes[0].as_float, axes[1].as_float, axes[2].as_float};
}

void brm_do_read_shared(brm_thread *thread, const brm_op *op)
{
    brm_register_at(thread, op, 0)->as_vec3 = brm_read_shared(thread, op->operands[1])->as_vec3;
}

brm_time brm_draw_between(brm_thread *thread, brm_time one, brm_time other)
{
    if (one == other) {
        return one;
    }
    brm_time low = one < other ? one : other;
    uint64_t span = (uint64_t)(one < other ? other - one : one - other);
    uint64_t draw = brm_random(&thread->vm.call);
    thread->vm.effects++;
    return low + (brm_time)((span >> 32) * draw + (((span & UINT32_MAX) * draw) >> 32));
}

void brm_do_draw(brm_thread *thread, const brm_op *op)
{
    brm_value *time = brm_register_at(thread, op, 0);
    time->as_duration =
        brm_draw_between(thread, time->as_duration, brm_time_at(brm_operand_at(thread, op, 1)));
}

bool brm_takes_chance(brm_thread *thread, const brm_op *op)
{
    thread->vm.effects++;
    return brm_random_between(&thread->vm.call, 0, 1) < brm_float_at(brm_operand_at(thread, op, 0));
}

static void store_held(brm_thread *thread, const brm_op *op)
{
    char *memory = brm_operand_at(thread, op, 1);
    brm_type type = (brm_type)op->operands[2];
    thread->vm.effects++;
    memory[BRM_HOLD_HAS_VALUE] = 1;
    brm_store_cell(memory + BRM_HOLD_VALUE, type,
                   brm_load_cell(brm_operand_at(thread, op, 0), type));
}

bool brm_is_held(brm_thread *thread, const brm_op *op)
{
    char *value = brm_operand_at(thread, op, 0);
    const char *memory = brm_operand_at(thread, op, 1);
    brm_type type = (brm_type)op->operands[2];
    if (memory[BRM_HOLD_HAS_VALUE] == 0) {
        store_held(thread, op);
        return true;
    }
    brm_cell held = brm_load_cell(memory + BRM_HOLD_VALUE, type);
    brm_time until = brm_time_at(memory + BRM_HOLD_UNTIL);
    if (brm_same_cell(held, brm_load_cell(value, type))) {
        return true;
    }
    if (thread->vm.call.now >= until) {
        return false;
    }
    brm_set_alarm(brm_field(thread->vm.record, thread->plan->memory), until);
    brm_store_cell(value, type, held);
    return true;
}

void brm_do_change_hold(brm_thread *thread, const brm_op *op)
{
    brm_put_time_at(brm_operand_at(thread, op, 1) + BRM_HOLD_UNTIL,
                    brm_deadline(&thread->vm, brm_register_at(thread, op, 0)[1].as_duration));
    store_held(thread, op);
}

void brm_do_write(brm_thread *thread, const brm_op *op)
{
    const brm_place *place = brm_pointer_at(thread, op, 0);
    thread->vm.call.node = op->node;
    brm_write(thread, place, brm_load_cell(brm_operand_at(thread, op, 1), (brm_type)place->type),
              op->operands[2] != 0);
}

void brm_take_answer(brm_thread *thread, const brm_call_site *site, const brm_value *answer,
                     brm_value *result)
{
    const brm_decl *decl = &site->symbol->decl;
    brm_cell cell;
    if (brm_admit(thread, answer, decl->type, brm_member_count(decl->enumeration), decl->name,
                  &cell) != BRM_OK) {
        brm_log_error(thread, site->node, "a query's answer was refused: %s", thread->fault.text);
        brm_value zero = brm_zero(decl->type);
        brm_admit(thread, &zero, decl->type, 1, decl->name, &cell);
    }
    brm_put_cell(result, decl->type, cell);
}
