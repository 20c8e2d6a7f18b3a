// The actions and conditionals of Behavior Designer that a brain can do without the game.
#include <string.h>

#include "designer.h"

static bri_node *wait_task(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    if (!bri_bd_flag(bd, task, "randomWait")) {
        return bri_wait(job, bri_duration(job, bri_bd_value(bd, task, "waitTime"), BRM_SECOND));
    }
    bri_expr *least = bri_bd_value(bd, task, "randomWaitMin");
    return bri_wait_between(job, least, bri_bd_value(bd, task, "randomWaitMax"));
}

static bri_node *received_event(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    const bri_expr *name = bri_bd_value(bd, task, "eventName");
    if (name->kind != BRI_LITERAL) {
        return NULL;
    }
    for (int i = 1; i <= 3; i++) {
        if (bri_bd_names_variable(bri_bd_field(task, bri_format(job, "storedValue%d", i)))) {
            bri_warn(job, "the event's value %d is not stored: give the event a field for it", i);
        }
    }
    bri_node *node = BRI_NODE(job, "on", bri_result(job, true));
    node->decl = bri_declare(job, BRM_DECL_EVENT, name->text);
    return node;
}

static bri_node *store(bd_importer *bd, const bd_task *task, const char *field, bri_expr *value)
{
    bri_var *target = bri_bd_value(bd, task, field)->variable;
    if (!target) {
        bri_warn(bd->job, "%s has no variable to store its result in", task->stock_type);
        return bri_result(bd->job, true);
    }
    return bri_set(bd->job, target, value);
}

// Applies the task's `operation` to its two operands. NULL if that is unknown.
static bri_expr *operate(bd_importer *bd, const bd_task *task)
{
    static const char *const symbols[][2] = {
        {"LessThan", "<"},    {"LessThanOrEqualTo", "<="},
        {"EqualTo", "=="},    {"NotEqualTo", "!="},
        {"GreaterThan", ">"}, {"GreaterThanOrEqualTo", ">="},
        {"Add", "+"},         {"Subtract", "-"},
        {"Multiply", "*"},    {"Divide", "/"},
        {"Min", "min"},       {"Max", "max"},
        {"AND", "and"},       {"OR", "or"},
        {"XOR", "!="},
    };
    bri_job *job = bd->job;
    bool is_int = bri_starts_with(task->stock_type, "Int");
    const char *operand = is_int ? "integer" : *task->stock_type == 'B' ? "bool" : "float";
    const char *operation = bri_is(task->stock_type, "BoolComparison")
                                ? "EqualTo"
                                : bri_bd_value(bd, task, "operation")->text;
    const char *symbol = BRI_LOOK_UP(operation, symbols);
    if (!symbol) {
        return NULL;
    }
    bri_expr *a = bri_bd_value(bd, task, bri_format(job, "%s1", operand));
    bri_expr *b = bri_bd_value(bd, task, bri_format(job, "%s2", operand));
    if (bri_is_one_of(symbol, "min max")) {
        return bri_function(job, symbol, is_int ? BRM_INT : BRM_FLOAT, a, b);
    }
    bri_expr *result = bri_operator(job, symbol, a, b);
    if (result->type != BRM_BOOL) {
        result->type = is_int ? BRM_INT : BRM_FLOAT;
    }
    return result;
}

static bri_node *variable_task(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    const char *type = task->stock_type;
    if (bri_is_one_of(type, "SetBool SetInt SetFloat")) {
        return store(bd, task, "storeResult",
                     bri_bd_value(bd, task, bri_format(job, "%sValue", type + strlen("Set"))));
    }
    if (bri_starts_with(type, "SetShared") && bri_bd_field(task, "targetValue")) {
        return store(bd, task, "targetVariable", bri_bd_value(bd, task, "targetValue"));
    }
    if (bri_is(type, "BoolFlip")) {
        return store(bd, task, "boolVariable",
                     bri_not(job, bri_bd_value(bd, task, "boolVariable")));
    }
    if (bri_starts_with(type, "CompareShared")) {
        bri_expr *a = bri_bd_value(bd, task, "variable");
        return bri_check(job, bri_operator(job, "==", a, bri_bd_value(bd, task, "compareTo")));
    }
    bool is_comparison = bri_is_one_of(type, "BoolComparison IntComparison FloatComparison");
    bri_expr *result =
        is_comparison || bri_is_one_of(type, "BoolOperator IntOperator FloatOperator")
            ? operate(bd, task)
            : NULL;
    if (!result) {
        return NULL;
    }
    return is_comparison ? bri_check(job, result) : store(bd, task, "storeResult", result);
}

static bri_node *perform_interruption(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    const bri_json *targets = bri_bd_field(task, "interruptTasks");
    int signal = bri_bd_flag(bd, task, "interruptSuccess") ? BD_INTERRUPT_WITH_SUCCESS
                                                           : BD_INTERRUPT_WITH_FAILURE;
    bri_list sets = {0};
    for (size_t i = 0; targets && i < targets->items.count; i++) {
        const bri_json *id = targets->items.items[i];
        bri_push(job, &sets, bri_set_number(job, bri_bd_interruption(bd, task, id->text), signal));
    }
    return sets.count ? bri_parent_of(job, "sequence", &sets) : bri_result(job, true);
}

bri_node *bri_bd_stock_leaf(bd_importer *bd, const bd_task *task)
{
    bri_job *job = bd->job;
    const char *type = task->stock_type;
    if (!type) {
        return NULL;
    }
    if (bri_is(type, "Wait")) {
        return wait_task(bd, task);
    }
    if (bri_is(type, "Idle")) {
        return bri_word(job, "idle");
    }
    if (bri_is(type, "Log")) {
        if (bri_bd_flag(bd, task, "logError") || bri_bd_flag(bd, task, "logTime")) {
            bri_warn(job, "`log` has no error level, and adds no time to the text");
        }
        return bri_log(job, bri_bd_value(bd, task, "text"));
    }
    if (bri_is(type, "RandomProbability")) {
        bri_expr *probability = bri_bd_value(bd, task, "successProbability");
        return bri_check(job, bri_function(job, "chance", BRM_BOOL, probability, NULL));
    }
    if (bri_is(type, "HasReceivedEvent")) {
        return received_event(bd, task);
    }
    return bri_is(type, "PerformInterruption") ? perform_interruption(bd, task)
                                               : variable_task(bd, task);
}
