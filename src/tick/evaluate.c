// Runs an expression's instructions.
#include "emit/expr_code.h"
#include "tick/expr.h"
#include "world/log.h"
#include "world/variables.h"

BRM_NO_INLINE static void notify_read(brm_thread *thread, const char *name,
                                      const brm_enum_info *enumeration, brm_type type,
                                      brm_cell cell)
{
    brm_notify_named(thread, thread->call.agent.index, BRM_NOTICE_READ, thread->call.node, name,
                     enumeration, brm_value_of(type, cell));
}

BRM_INLINE brm_cell read_shared(const brm_thread *thread, const brm_place *place)
{
    return brm_load_cell(&brm_read_shared(thread, place->offset)->as_vec3, (brm_type)place->type);
}

BRM_NO_INLINE static brm_cell read_watched(brm_thread *thread, const brm_place *place)
{
    const brm_param_info *info = &place->variable->info;
    brm_cell cell = place->is_shared ? read_shared(thread, place)
                                     : brm_load_cell(brm_field(thread->record, place->offset),
                                                     (brm_type)place->type);
    bool is_tag = place->variable->storage == BRM_STORED_TAG;
    notify_read(thread, info->name, info->enumeration, is_tag ? BRM_BOOL : (brm_type)place->type,
                is_tag ? brm_whole_cell(cell.low != 0) : cell);
    return cell;
}

BRM_INLINE const brm_binding *aim(brm_thread *thread, const brm_callee *callee,
                                  const brm_value *args)
{
    thread->call.args = callee->constants != NULL ? callee->constants : args;
    thread->call.context = callee->binding->context;
    thread->call.state = NULL;
    thread->effects++;
    return callee->binding;
}

// Puts what the game said in a register. An answer that does not fit counts as zero.
BRM_NO_INLINE static void take_answer(brm_thread *thread, const brm_callee *callee,
                                      const brm_value *answer, brm_value *result)
{
    const brm_decl *decl = &callee->symbol->decl;
    brm_type type = decl->kind == BRM_DECL_CONDITION ? BRM_BOOL : decl->type;
    brm_cell cell;
    if (brm_admit(thread, answer, type, brm_member_count(decl->enumeration), decl->name, &cell) !=
        BRM_OK) {
        brm_log_error(thread, thread->call.node, "a query's answer was refused: %s",
                      thread->fault.text);
        brm_value zero = brm_zero(type);
        brm_admit(thread, &zero, type, 1, decl->name, &cell);
    }
    brm_put_cell(result, type, cell);
    if (thread->is_watched) {
        notify_read(thread, decl->name, decl->enumeration, type, cell);
    }
}

BRM_INLINE void ask_condition(brm_thread *thread, const brm_callee *callee, brm_value *result)
{
    result->as_bool = aim(thread, callee, result)->test(&thread->call);
    if (BRM_RARELY(thread->is_watched)) {
        take_answer(thread, callee, &(brm_value){BRM_BOOL, {result->as_bool}}, result);
    }
}

BRM_INLINE void ask_float(brm_thread *thread, const brm_callee *callee, brm_value *result)
{
    result->as_float = aim(thread, callee, result)->float_query(&thread->call);
    if (BRM_RARELY(isnan(result->as_float) || thread->is_watched)) {
        take_answer(thread, callee, &(brm_value){BRM_FLOAT, .as_float = result->as_float}, result);
    }
}

BRM_INLINE void ask_int(brm_thread *thread, const brm_callee *callee, brm_value *result)
{
    result->as_int = aim(thread, callee, result)->int_query(&thread->call);
    if (BRM_RARELY(thread->is_watched)) {
        take_answer(thread, callee, &(brm_value){BRM_INT, .as_int = result->as_int}, result);
    }
}

BRM_INLINE void ask_value(brm_thread *thread, const brm_instruction *at, brm_value *result)
{
    brm_value answer = aim(thread, at->callee, result)->query(&thread->call);
    bool is_plain = answer.type == at->type && !thread->is_watched;
    if (is_plain && answer.type == BRM_FLOAT && !isnan(answer.as_float)) {
        result->as_float = answer.as_float;
    } else if (is_plain && answer.type == BRM_INT) {
        result->as_int = answer.as_int;
    } else {
        take_answer(thread, at->callee, &answer, result);
    }
}

static void store_held(brm_thread *thread, const brm_instruction *hold, brm_cell value)
{
    uint32_t memory = thread->plan->memory + hold->memory;
    thread->effects++;
    brm_store_u8(thread->record, memory + BRM_HOLD_HAS_VALUE, 1);
    brm_store_cell(brm_field(thread->record, memory + BRM_HOLD_VALUE), (brm_type)hold->type, value);
}

// `result` has the new value, and gets the hold's. False if the hold must change.
BRM_NO_INLINE static bool is_held(brm_thread *thread, const brm_instruction *hold,
                                  brm_value *result)
{
    brm_type type = (brm_type)hold->type;
    uint32_t memory = thread->plan->memory + hold->memory;
    brm_cell value = brm_load_cell(&result->as_vec3, type);
    if (brm_load_u8(thread->record, memory + BRM_HOLD_HAS_VALUE) == 0) {
        store_held(thread, hold, value);
        return true;
    }
    brm_cell held = brm_load_cell(brm_field(thread->record, memory + BRM_HOLD_VALUE), type);
    brm_time until = brm_load_time(thread->record, memory + BRM_HOLD_UNTIL);
    if (brm_same_cell(held, value)) {
        return true;
    }
    if (thread->call.now < until) {
        brm_set_alarm(thread, until);
        brm_put_cell(result, type, held);
    }
    return thread->call.now < until;
}

BRM_NO_INLINE static void change_hold(brm_thread *thread, const brm_instruction *hold,
                                      const char *a, const char *b)
{
    brm_store_time(thread->record, thread->plan->memory + hold->memory + BRM_HOLD_UNTIL,
                   brm_deadline(thread, brm_cell_time(brm_load_cell(b, BRM_DURATION))));
    store_held(thread, hold, brm_load_cell(a, (brm_type)hold->type));
}

BRM_NO_INLINE static void compute(const brm_instruction *at, const char *a, const char *b,
                                  brm_value *result)
{
    brm_operation how = at->operation;
    brm_put_cell(result, (brm_type)at->type,
                 brm_compute(how, brm_load_cell(a, (brm_type)how.left),
                             brm_load_cell(b, (brm_type)how.right)));
}

BRM_INLINE int32_t int_at(const char *address)
{
    return brm_cell_int(brm_load_cell(address, BRM_INT));
}

BRM_INLINE float float_at(const char *address)
{
    float number;
    memcpy(&number, address, sizeof number);
    return number;
}

#define A (bases[at->a_base] + at->a)
#define B (bases[at->b_base] + at->b)
#define RESULT ((brm_value *)(registers + at->result))
#define JUMP(is_true) (at += (is_true) ? at->yes : at->no)
#define SET_INT(op) (RESULT->as_int = brm_int_arithmetic((op), int_at(A), int_at(B)))
#define SET_FLOAT(op) (RESULT->as_float = brm_float_arithmetic((op), float_at(A), float_at(B)))

brm_cell brm_run_expr(brm_thread *thread, const brm_instruction *at)
{
    char *registers = (char *)(thread->values + thread->value_count);
    const char *bases[BRM_BASE_COUNT] = {(const char *)thread->record, registers, (const char *)at};
    for (;;) {
        switch ((brm_expr_opcode)at->code) {
        case BRM_IF_TRUE:
            JUMP(*A != 0);
            continue;
        case BRM_IF_EQUAL_INTS:
            JUMP(int_at(A) == int_at(B));
            continue;
        case BRM_IF_LESS_INT:
            JUMP(int_at(A) < int_at(B));
            continue;
        case BRM_IF_LESS_FLOAT:
            JUMP(float_at(A) < float_at(B));
            continue;
        case BRM_IF_CHANCE:
            thread->effects++;
            JUMP(brm_random_between(&thread->call, 0, 1) < float_at(A));
            continue;
        case BRM_IF_HELD:
            JUMP(is_held(thread, at, RESULT));
            continue;
        case BRM_JUMP:
            at += at->yes;
            continue;
        case BRM_ADD_INTS:
            SET_INT(BRM_OP_ADD);
            break;
        case BRM_SUBTRACT_INTS:
            SET_INT(BRM_OP_SUBTRACT);
            break;
        case BRM_MULTIPLY_INTS:
            SET_INT(BRM_OP_MULTIPLY);
            break;
        case BRM_ADD_FLOATS:
            SET_FLOAT(BRM_OP_ADD);
            break;
        case BRM_SUBTRACT_FLOATS:
            SET_FLOAT(BRM_OP_SUBTRACT);
            break;
        case BRM_MULTIPLY_FLOATS:
            SET_FLOAT(BRM_OP_MULTIPLY);
            break;
        case BRM_INT_TO_FLOAT:
            RESULT->as_float = (float)int_at(A);
            break;
        case BRM_COMPUTE:
            compute(at, A, B, RESULT);
            break;
        case BRM_MAKE_VECTOR:
            RESULT->as_vec3 =
                (brm_vec3){RESULT[0].as_float, RESULT[1].as_float, RESULT[2].as_float};
            break;
        case BRM_COPY:
            brm_put_cell(RESULT, (brm_type)at->type, brm_load_cell(A, (brm_type)at->type));
            break;
        case BRM_READ_SHARED:
            brm_put_cell(RESULT, (brm_type)at->type, read_shared(thread, at->place));
            break;
        case BRM_READ_WATCHED:
            brm_put_cell(RESULT, (brm_type)at->type, read_watched(thread, at->place));
            break;
        case BRM_ASK_CONDITION:
            ask_condition(thread, at->callee, RESULT);
            break;
        case BRM_ASK_FLOAT:
            ask_float(thread, at->callee, RESULT);
            break;
        case BRM_ASK_INT:
            ask_int(thread, at->callee, RESULT);
            break;
        case BRM_ASK_VALUE:
            ask_value(thread, at, RESULT);
            break;
        case BRM_CHANGE_HOLD:
            change_hold(thread, at, A, B);
            break;
        case BRM_RETURN_TRUE:
            return brm_whole_cell(1);
        case BRM_RETURN_FALSE:
            return brm_whole_cell(0);
        case BRM_RETURN_WORD:
            return brm_load_cell(A, BRM_INT);
        case BRM_RETURN:
            return brm_load_cell(A, (brm_type)at->type);
        default:
            BRM_UNREACHABLE();
        }
        at++;
    }
}

#undef A
#undef B
#undef RESULT
#undef JUMP
#undef SET_INT
#undef SET_FLOAT
