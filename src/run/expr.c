#include "run/expr.h"

#include "run/log.h"
#include "run/variables.h"
#include "run/visit.h"

BRM_NO_INLINE static void notify_read(brm_lane *lane, const char *name,
                                      const brm_enum_info *enumeration, brm_type type,
                                      brm_cell cell)
{
    brm_notify_named(lane, lane->call.agent.index, BRM_NOTICE_READ, lane->call.node, name,
                     enumeration, brm_value_of(type, cell));
}

BRM_INLINE brm_cell read_variable(const brm_lane *lane, const brm_place *place)
{
    const void *content = place->is_shared
                              ? (const void *)&brm_read_shared(lane, place->offset)->as_vec3
                              : brm_field(lane->record, place->offset);
    return brm_load_cell(content, (brm_type)place->type);
}

// Most operands are constants and variables, which are not worth a call.
BRM_INLINE brm_cell operand(brm_lane *lane, const brm_expr *expr)
{
    if (expr->kind == BRM_TERM_CONSTANT) {
        return brm_cell_of(&expr->constant);
    }
    if (expr->kind == BRM_TERM_VARIABLE && BRM_USUALLY(!lane->is_watched)) {
        return read_variable(lane, &expr->place);
    }
    return brm_evaluate(lane, expr);
}

const brm_value *brm_push_values(brm_lane *lane, const brm_expr *exprs, uint32_t count)
{
    brm_value *values = lane->values + lane->value_count;
    lane->value_count += count;
    for (uint32_t i = 0; i < count; i++) {
        brm_put_cell(&values[i], (brm_type)exprs[i].type, operand(lane, &exprs[i]));
    }
    return values;
}

static brm_cell ask_query(brm_lane *lane, const brm_binding *binding, const brm_decl *query)
{
    brm_value answer = binding->query(&lane->call);
    brm_cell cell;
    if (brm_admit(lane, &answer, query->type, brm_member_count(query->enumeration), query->name,
                  &cell) == BRM_OK) {
        return cell;
    }
    brm_log_error(lane, lane->call.node, "a query's answer was refused: %s", lane->fault.text);
    brm_value zero = brm_zero(query->type);
    brm_admit(lane, &zero, query->type, 1, query->name, &cell);
    return cell;
}

BRM_NO_INLINE static brm_cell ask_game(brm_lane *lane, const brm_expr *expr)
{
    const brm_binding *binding = expr->call.binding;
    const brm_decl *decl = &expr->call.symbol->decl;
    uint32_t value_count = lane->value_count;
    lane->call.args = expr->call.constants != NULL
                          ? expr->call.constants
                          : brm_push_values(lane, expr->operands, expr->operand_count);
    lane->call.context = binding->context;
    lane->call.state = NULL;
    lane->effects++;
    brm_cell answer = binding->kind == BRM_DECL_CONDITION
                          ? brm_whole_cell(binding->test(&lane->call))
                          : ask_query(lane, binding, decl);
    lane->value_count = value_count;
    if (BRM_RARELY(lane->is_watched)) {
        notify_read(lane, decl->name, decl->enumeration, (brm_type)expr->type, answer);
    }
    return answer;
}

void brm_set_alarm(brm_lane *lane, brm_time time)
{
    brm_time alarm = brm_load_time(lane->record, lane->plan->memory);
    if (alarm == 0 || time < alarm) {
        brm_store_time(lane->record, lane->plan->memory, time);
    }
}

static brm_cell hold(brm_lane *lane, const brm_expr *expr)
{
    brm_record *record = lane->record;
    uint32_t memory = lane->plan->memory + expr->memory;
    void *kept = brm_field(record, memory + BRM_HOLD_VALUE);
    brm_cell value = brm_evaluate(lane, &expr->operands[0]);
    if (brm_load_u8(record, memory + BRM_HOLD_HAS_VALUE) != 0) {
        brm_cell held = brm_load_cell(kept, (brm_type)expr->type);
        brm_time until = brm_load_time(record, memory + BRM_HOLD_UNTIL);
        if (brm_same_cell(held, value)) {
            return held;
        }
        if (lane->call.now < until) {
            brm_set_alarm(lane, until);
            return held;
        }
        until = brm_deadline(lane, brm_cell_time(brm_evaluate(lane, &expr->operands[1])));
        brm_store_time(record, memory + BRM_HOLD_UNTIL, until);
    }
    lane->effects++;
    brm_store_u8(record, memory + BRM_HOLD_HAS_VALUE, 1);
    brm_store_cell(kept, (brm_type)expr->type, value);
    return value;
}

static brm_cell read_watched(brm_lane *lane, const brm_place *place)
{
    const brm_param_info *info = &place->variable->info;
    brm_cell cell = read_variable(lane, place);
    bool is_tag = place->variable->storage == BRM_STORED_TAG;
    notify_read(lane, info->name, info->enumeration, is_tag ? BRM_BOOL : (brm_type)place->type,
                is_tag ? brm_whole_cell(cell.low != 0) : cell);
    return cell;
}

BRM_NO_INLINE static brm_cell evaluate_rarer(brm_lane *lane, const brm_expr *expr)
{
    brm_cell parts[3];
    switch (expr->kind) {
    case BRM_TERM_VARIABLE:
        return read_watched(lane, &expr->place);
    case BRM_TERM_HOLD:
        return hold(lane, expr);
    case BRM_TERM_CHANCE:
        parts[0] = brm_evaluate(lane, expr->operands);
        lane->effects++;
        return brm_whole_cell(brm_random_between(&lane->call, 0, 1) < brm_cell_float(parts[0]));
    default:
        for (uint32_t i = 0; i < 3; i++) {
            parts[i] = brm_evaluate(lane, &expr->operands[i]);
        }
        return brm_vector_cell(parts[0], parts[1], parts[2]);
    }
}

BRM_NO_INLINE static brm_cell compute(brm_lane *lane, const brm_expr *expr)
{
    const brm_expr *operands = expr->operands;
    brm_cell a = operand(lane, &operands[0]);
    if (expr->kind != BRM_TERM_OPERATOR) { // `and` or `or`
        return (a.low != 0) == (expr->kind == BRM_TERM_OR) ? a : operand(lane, &operands[1]);
    }
    brm_operation how = {expr->op, operands[0].type, operands[expr->operand_count - 1].type};
    return brm_compute(how, a, expr->operand_count > 1 ? operand(lane, &operands[1]) : a);
}

brm_cell brm_evaluate(brm_lane *lane, const brm_expr *expr)
{
    if (expr->kind == BRM_TERM_OPERATOR ? expr->op != BRM_OP_VEC3
                                        : expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR) {
        return compute(lane, expr);
    }
    if (expr->kind == BRM_TERM_VARIABLE && BRM_USUALLY(!lane->is_watched)) {
        return read_variable(lane, &expr->place);
    }
    if (expr->kind == BRM_TERM_CONSTANT) {
        return brm_cell_of(&expr->constant);
    }
    return expr->kind == BRM_TERM_CALL ? ask_game(lane, expr) : evaluate_rarer(lane, expr);
}

brm_cell brm_judge_watched(brm_lane *lane, brm_node node, const brm_expr *expr)
{
    brm_cell cell = brm_evaluate_for(lane, node, expr);
    brm_notify_value(lane, BRM_NOTICE_GUARD, node, NULL, brm_value_of((brm_type)expr->type, cell));
    return cell;
}

static brm_time draw_between(brm_lane *lane, brm_time low, brm_time high)
{
    uint64_t span = (uint64_t)(high - low);
    uint64_t draw = brm_random(&lane->call);
    lane->effects++;
    return low + (brm_time)((span >> 32) * draw + (((span & UINT32_MAX) * draw) >> 32));
}

brm_time brm_draw_duration(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    brm_time time = brm_cell_time(brm_evaluate_for(lane, id, node->value));
    brm_time other = node->second != NULL ? brm_cell_time(brm_evaluate(lane, node->second)) : time;
    if (other != time) {
        time = other > time ? draw_between(lane, time, other) : draw_between(lane, other, time);
    }
    if (BRM_RARELY(lane->is_watched)) {
        brm_notify_value(lane, BRM_NOTICE_GUARD, id, NULL, brm_duration(time));
    }
    return time;
}

bool brm_passes_other(brm_lane *lane, const brm_op *op)
{
    if (op->test == BRM_TEST_CAN_START) {
        memset(lane->block, 0, op->state);
        lane->call.state = lane->block;
        return brm_asks_true(lane, op);
    }
    return (brm_judge(lane, op->node, op->expr).low != 0) != op->negated;
}
