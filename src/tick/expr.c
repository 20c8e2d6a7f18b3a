#include "tick/expr.h"

#include "world/admit.h"
#include "world/report.h"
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

void brm_do_apply(brm_thread *thread, const brm_op *op)
{
    brm_value *operands = brm_register_at(thread, op, 0);
    if (op->operands[1] == BRM_OP_VEC3) {
        operands->as_vec3 =
            (brm_vec3){operands[0].as_float, operands[1].as_float, operands[2].as_float};
    } else {
        *operands = brm_apply((brm_operator)op->operands[1], operands, op->operands[2]);
    }
}

void brm_do_read_shared(brm_thread *thread, const brm_op *op)
{
    brm_register_at(thread, op, 0)->as_vec3 = brm_seen_value(thread, op->operands[1])->as_vec3;
}

void brm_do_view_shared(brm_thread *thread, const brm_op *op)
{
    const brm_place *place = brm_pointer_at(thread, op, 1);
    *brm_register_at(thread, op, 0) =
        brm_view(brm_content_of(thread, place), place->variable->info.aggregate);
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

static int32_t draw_int(brm_thread *thread, int64_t one, int64_t other)
{
    uint64_t span = (uint64_t)(one < other ? other - one : one - other) + 1;
    return (int32_t)((one < other ? one : other) +
                     (int64_t)(span * brm_random(&thread->vm.call) >> 32));
}

void brm_do_draw(brm_thread *thread, const brm_op *op)
{
    brm_value *one = brm_register_at(thread, op, 0);
    brm_value other = brm_value_in(thread, op, 1, op->operands[2]);
    if (other.type == BRM_DURATION) {
        one->as_duration = brm_draw_between(thread, one->as_duration, other.as_duration);
    } else if (other.type == BRM_INT) {
        one->as_int = draw_int(thread, one->as_int, other.as_int);
    } else {
        brm_value ends[] = {brm_float(one->as_float), other,
                            brm_float(brm_random_between(&thread->vm.call, 0, 1))};
        *one = brm_apply(BRM_OP_LERP, ends, 3);
    }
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

bool brm_follows(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *task = brm_node_of(thread, op->node);
    const brm_expr *arg = brm_pointer_at(thread, op, 2);
    char *kept = brm_operand_at(thread, op, 0);
    brm_value value = brm_value_in(thread, op, 1, arg->type);
    brm_value old =
        brm_value_at(kept, &(brm_param_info){.type = value.type, .aggregate = arg->aggregate});
    if (brm_load_time(thread->vm.record, task->state + BRM_LEAF_WAKE) < 0 ||
        brm_same_value(&old, &value)) {
        return true;
    }
    thread->vm.effects++;
    if (!task->binding->only_awaits) {
        brm_store_at(kept, &value);
        brm_store_time(thread->vm.record, task->state + BRM_LEAF_WAKE, 0);
    }
    return !task->binding->only_awaits;
}

BRM_NO_INLINE static void take_any_answer(brm_thread *thread, const brm_call_site *site,
                                          const brm_value *answer, brm_value *result)
{
    const brm_decl *decl = &site->symbol->decl;
    char *content =
        decl->aggregate != NULL ? thread->scratch + site->block : (char *)&result->as_vec3;
    brm_param_info info = {decl->name, decl->type, decl->enumeration, .aggregate = decl->aggregate};
    brm_result admitted = brm_admit_into(thread, answer, &info, content);
    if (admitted != BRM_OK) {
        brm_log_error(thread, site->node, "a query's answer was %s: %s",
                      admitted == BRM_ERROR_LIMIT ? "cut short" : "refused", thread->fault.text);
    }
    if (admitted != BRM_OK && admitted != BRM_ERROR_LIMIT) {
        brm_value blank = brm_blank_of(&info);
        brm_admit_into(thread, &blank, &info, content);
    }
    *result = brm_value_at(content, &info);
}

void brm_take_answer(brm_thread *thread, const brm_call_site *site, const brm_value *answer,
                     brm_value *result)
{
    const brm_decl *decl = &site->symbol->decl;
    brm_cell cell;
    if (decl->type == BRM_LIST &&
        brm_admits_array(answer, decl->aggregate, thread->scratch + site->block)) {
        *result = brm_view(thread->scratch + site->block, decl->aggregate);
    } else if (brm_fits_as_it_is(answer, decl->type, &cell)) {
        brm_put_cell(result, decl->type, cell);
    } else {
        take_any_answer(thread, site, answer, result);
    }
}
