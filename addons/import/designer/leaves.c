// The actions and conditionals of Behavior Designer that a brain can do without the game.
#include <string.h>

#include "designer.h"

static imp_node *wait_task(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    if (!bd_flag(bd, task, "randomWait")) {
        return imp_wait(job, imp_duration(job, bd_value(bd, task, "waitTime"), BRM_SECOND));
    }
    imp_expr *least = bd_value(bd, task, "randomWaitMin");
    return imp_wait_between(job, least, bd_value(bd, task, "randomWaitMax"));
}

static imp_node *received_event(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    const imp_expr *name = bd_value(bd, task, "eventName");
    if (name->kind != IMP_LITERAL) {
        return NULL;
    }
    for (int i = 1; i <= 3; i++) {
        if (bd_names_variable(bd_field(task, imp_format(job, "storedValue%d", i)))) {
            imp_warn(job, "the event's value %d is not stored: give the event a field for it", i);
        }
    }
    imp_node *node = IMP_NODE(job, "on", imp_result(job, true));
    node->decl = imp_declare(job, BRM_DECL_EVENT, name->text);
    return node;
}

static imp_node *store(bd_importer *bd, const bd_task *task, const char *field, imp_expr *value)
{
    imp_var *target = bd_value(bd, task, field)->variable;
    if (!target) {
        imp_warn(bd->job, "%s has no variable to store its result in", task->stock_type);
        return imp_result(bd->job, true);
    }
    return imp_set(bd->job, target, value);
}

// Applies the task's `operation` to its two operands. NULL if that is unknown.
static imp_expr *operate(bd_importer *bd, const bd_task *task)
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
    imp_job *job = bd->job;
    bool is_int = imp_starts_with(task->stock_type, "Int");
    const char *operand = is_int ? "integer" : *task->stock_type == 'B' ? "bool" : "float";
    const char *operation = imp_is(task->stock_type, "BoolComparison")
                                ? "EqualTo"
                                : bd_value(bd, task, "operation")->text;
    const char *symbol = IMP_LOOK_UP(operation, symbols);
    if (!symbol) {
        return NULL;
    }
    imp_expr *a = bd_value(bd, task, imp_format(job, "%s1", operand));
    imp_expr *b = bd_value(bd, task, imp_format(job, "%s2", operand));
    if (imp_is_one_of(symbol, "min max")) {
        return imp_function(job, symbol, is_int ? BRM_INT : BRM_FLOAT, a, b);
    }
    imp_expr *result = imp_operator(job, symbol, a, b);
    if (result->type != BRM_BOOL) {
        result->type = is_int ? BRM_INT : BRM_FLOAT;
    }
    return result;
}

static imp_node *variable_task(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    const char *type = task->stock_type;
    if (imp_is_one_of(type, "SetBool SetInt SetFloat")) {
        return store(bd, task, "storeResult",
                     bd_value(bd, task, imp_format(job, "%sValue", type + strlen("Set"))));
    }
    if (imp_starts_with(type, "SetShared") && bd_field(task, "targetValue")) {
        return store(bd, task, "targetVariable", bd_value(bd, task, "targetValue"));
    }
    if (imp_is(type, "BoolFlip")) {
        return store(bd, task, "boolVariable", imp_not(job, bd_value(bd, task, "boolVariable")));
    }
    if (imp_starts_with(type, "CompareShared")) {
        imp_expr *a = bd_value(bd, task, "variable");
        return imp_check(job, imp_operator(job, "==", a, bd_value(bd, task, "compareTo")));
    }
    bool is_comparison = imp_is_one_of(type, "BoolComparison IntComparison FloatComparison");
    imp_expr *result =
        is_comparison || imp_is_one_of(type, "BoolOperator IntOperator FloatOperator")
            ? operate(bd, task)
            : NULL;
    if (!result) {
        return NULL;
    }
    return is_comparison ? imp_check(job, result) : store(bd, task, "storeResult", result);
}

static imp_node *perform_interruption(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    const imp_json *targets = bd_field(task, "interruptTasks");
    int signal = bd_flag(bd, task, "interruptSuccess") ? BD_INTERRUPT_WITH_SUCCESS
                                                       : BD_INTERRUPT_WITH_FAILURE;
    imp_list sets = {0};
    for (size_t i = 0; targets && i < targets->items.count; i++) {
        const imp_json *id = targets->items.items[i];
        imp_push(job, &sets, imp_set_number(job, bd_interruption(bd, task, id->text), signal));
    }
    return sets.count ? imp_parent_of(job, "sequence", &sets) : imp_result(job, true);
}

imp_node *bd_stock_leaf(bd_importer *bd, const bd_task *task)
{
    imp_job *job = bd->job;
    const char *type = task->stock_type;
    if (!type) {
        return NULL;
    }
    if (imp_is(type, "Wait")) {
        return wait_task(bd, task);
    }
    if (imp_is(type, "Idle")) {
        return imp_word(job, "idle");
    }
    if (imp_is(type, "Log")) {
        if (bd_flag(bd, task, "logError") || bd_flag(bd, task, "logTime")) {
            imp_warn(job, "`log` has no error level, and adds no time to the text");
        }
        return imp_log(job, bd_value(bd, task, "text"));
    }
    if (imp_is(type, "RandomProbability")) {
        imp_expr *probability = bd_value(bd, task, "successProbability");
        return imp_check(job, imp_function(job, "chance", BRM_BOOL, probability, NULL));
    }
    if (imp_is(type, "HasReceivedEvent")) {
        return received_event(bd, task);
    }
    return imp_is(type, "PerformInterruption") ? perform_interruption(bd, task)
                                               : variable_task(bd, task);
}
