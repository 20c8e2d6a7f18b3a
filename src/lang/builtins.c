#include "lang/builtins.h"

#include <string.h>

#define NO_PARAMS BRM_NAMES(NULL)

// clang-format off
#define ROW(form, word, clause, ...) \
    .kind = BRM_CLAUSE_##clause, .shape = BRM_SHAPE_##form, .info = INFO(word, __VA_ARGS__)
#define INFO(word, name, example, params) {name, word, example, params}
#define LEAF(...) ROW(LEAF, "leaf", __VA_ARGS__)
#define STATEMENT(...) ROW(STATEMENT, "leaf", __VA_ARGS__)
#define COMPOSITE(...) ROW(COMPOSITE, "composite", __VA_ARGS__)
#define DECORATOR(...) ROW(DECORATOR, "decorator", __VA_ARGS__)
#define HOOK(...) ROW(HOOK, "handler", __VA_ARGS__)
#define HANDLER(...) ROW(HANDLER, "handler", __VA_ARGS__)

static const brm_builtin builtins[] = {
    {LEAF(CHECK, "check", "check(health > 0)", BRM_NAMES("condition")), 1, {BRM_OPTION_TEST}},
    {LEAF(WAIT, "wait", "wait(1s)", BRM_NAMES("time")), 1, {BRM_OPTION_SPAN}},
    {LEAF(WAIT_UNTIL, "wait_until", "wait_until(is_day)", BRM_NAMES("condition")),
     1, {BRM_OPTION_TEST}},
    {LEAF(WAIT_FOR, "wait_for", "wait_for(hit)", BRM_NAMES("event")), 1, {BRM_OPTION_EVENT}},
    {LEAF(IDLE, "idle", "idle", NO_PARAMS)},
    {LEAF(SUCCESS, "success", "success", NO_PARAMS)},
    {LEAF(FAILURE, "failure", "failure", NO_PARAMS)},
    {LEAF(LOG, "log", "log(\"health is\", health)", NO_PARAMS)},
    {STATEMENT(SET, "set", "set health = 10", NO_PARAMS)},
    {STATEMENT(POST, "post", "post alarm to group", NO_PARAMS)},
    {STATEMENT(GOTO, "goto", "goto resting", NO_PARAMS)},
    {STATEMENT(FINISH, "finish", "finish success", NO_PARAMS)},

    {COMPOSITE(SEQUENCE, "sequence", "sequence { ... }", BRM_NAMES("paced", "resume")),
     0, {BRM_OPTION_PACED, BRM_OPTION_RESUME}},
    {COMPOSITE(SELECTOR, "selector", "selector { ... }", BRM_NAMES("paced")), 0, {BRM_OPTION_PACED}},
    {COMPOSITE(RANDOM_SEQUENCE, "random_sequence", "random_sequence { ... }", BRM_NAMES("paced")),
     0, {BRM_OPTION_PACED}},
    {COMPOSITE(RANDOM_SELECTOR, "random_selector", "random_selector { ... }", BRM_NAMES("paced")),
     0, {BRM_OPTION_PACED}},
    {COMPOSITE(RANKED_SELECTOR, "ranked_selector", "ranked_selector { score(hunger) { ... } }",
     BRM_NAMES("paced")), 0, {BRM_OPTION_PACED}},
    {COMPOSITE(PARALLEL, "parallel", "parallel(need: 2) { ... }", BRM_NAMES("need")),
     0, {BRM_OPTION_NEED}},
    {COMPOSITE(PARALLEL, "parallel_selector", "parallel_selector { ... }", NO_PARAMS)},
    {COMPOSITE(RACE, "race", "race { ... }", NO_PARAMS)},
    {COMPOSITE(PRIORITY, "priority", "priority(period: 250ms) { ... }",
     BRM_NAMES("period", "overlap", "keep_open")),
     0, {BRM_OPTION_PERIOD, BRM_OPTION_OVERLAP, BRM_OPTION_KEEP_OPEN}},
    {COMPOSITE(REACTIVE_SEQUENCE, "reactive_sequence", "reactive_sequence { ... }",
     BRM_NAMES("overlap", "keep_open")), 0, {BRM_OPTION_OVERLAP, BRM_OPTION_KEEP_OPEN}},
    {COMPOSITE(UTILITY, "utility", "utility(period: 1s) { score(hunger) { ... } }",
     BRM_NAMES("period", "margin", "min")), 0, {BRM_OPTION_PERIOD, BRM_OPTION_MARGIN, BRM_OPTION_LEAST}},

    {DECORATOR(WEIGHT, "weight", "weight(3) { ... }", BRM_NAMES("value")), 1, {BRM_OPTION_AMOUNT}},
    {DECORATOR(SCORE, "score", "score(hunger) { ... }", BRM_NAMES("value")), 1, {BRM_OPTION_NUMBER}},
    {DECORATOR(IF, "if", "if(is_day) { ... }", BRM_NAMES("condition")), 1, {BRM_OPTION_TEST}},
    {DECORATOR(WHILE, "while", "while(is_day) { ... }",
     BRM_NAMES("condition", "start", "every", "else")),
     1, {BRM_OPTION_TEST, BRM_OPTION_START, BRM_OPTION_PERIOD, BRM_OPTION_ELSE}},
    {DECORATOR(ON, "on", "on(hit) { ... }", BRM_NAMES("event", "again")),
     1, {BRM_OPTION_EVENT, BRM_OPTION_AGAIN}},
    {DECORATOR(INVERT, "invert", "invert { ... }", NO_PARAMS)},
    {DECORATOR(FORCE_SUCCESS, "force_success", "force_success { ... }", NO_PARAMS)},
    {DECORATOR(FORCE_FAILURE, "force_failure", "force_failure { ... }", NO_PARAMS)},
    {DECORATOR(LOOP, "loop", "loop(times: 3) { ... }", BRM_NAMES("times", "per_step")),
     0, {BRM_OPTION_COUNT, BRM_OPTION_PER_STEP}},
    {DECORATOR(REPEAT, "repeat", "repeat(times: 3) { ... }",
     BRM_NAMES("times", "per_step", "keep_result")),
     0, {BRM_OPTION_COUNT, BRM_OPTION_PER_STEP, BRM_OPTION_KEEP_RESULT}},
    {DECORATOR(UNTIL_SUCCESS, "until_success", "until_success(tries: 3) { ... }",
     BRM_NAMES("tries", "per_step")), 0, {BRM_OPTION_COUNT, BRM_OPTION_PER_STEP}},
    {DECORATOR(UNTIL_FAILURE, "until_failure", "until_failure(tries: 3) { ... }",
     BRM_NAMES("tries", "per_step")), 0, {BRM_OPTION_COUNT, BRM_OPTION_PER_STEP}},
    {DECORATOR(TIMEOUT, "timeout", "timeout(5s) { ... }", BRM_NAMES("time")), 1, {BRM_OPTION_TIME}},
    {DECORATOR(COOLDOWN, "cooldown", "cooldown(5s) { ... }", BRM_NAMES("time", "from", "forget")),
     1, {BRM_OPTION_TIME, BRM_OPTION_FROM, BRM_OPTION_FORGET}},
    {DECORATOR(CLAIM, "claim", "claim(attackers, max: 2) { ... }", BRM_NAMES("slot", "max")),
     1, {BRM_OPTION_SLOT, BRM_OPTION_COUNT}},
    {DECORATOR(FOR_EACH, "for_each", "for_each(item in pack) { ... }", BRM_NAMES("items")),
     1, {BRM_OPTION_OWN}},
    {DECORATOR(BEST, "best", "best(bed in beds, score: comfort(bed)) { ... }",
     BRM_NAMES("items", "score", "where", "period", "margin", "min")),
     2, {BRM_OPTION_OWN, BRM_OPTION_OWN, BRM_OPTION_OWN, BRM_OPTION_PERIOD, BRM_OPTION_MARGIN,
         BRM_OPTION_LEAST}},
    {DECORATOR(COMMIT, "commit", "commit { ... }", NO_PARAMS)},
    {DECORATOR(TRY, "try", "try { ... } finally { ... }", NO_PARAMS)},
    {COMPOSITE(FINALLY, "finally", "finally(limit: 2s) { ... }", BRM_NAMES("limit")),
     0, {BRM_OPTION_TIME}},

    {HOOK(ALWAYS, "always", "always on(hit) { ... }", BRM_NAMES("event", "if")),
     1, {BRM_OPTION_EVENT, BRM_OPTION_TEST}},
    {HOOK(ALWAYS, "every", "every(250ms) { ... }", BRM_NAMES("period", "if")),
     1, {BRM_OPTION_PERIOD, BRM_OPTION_TEST}},
    {HOOK(RUN, "run", "run { ... }", NO_PARAMS)},
    {HOOK(HANDLE_ENTER, "enter", "enter { ... }", NO_PARAMS)},
    {HOOK(HANDLE_EXIT, "exit", "exit { ... }", NO_PARAMS)},
    {HOOK(HANDLE_UPDATE, "update", "update { ... }", NO_PARAMS)},
    {HANDLER(HANDLE_EVENT, "on", "on(hit) -> hurt", BRM_NAMES("event", "if", "again")),
     1, {BRM_OPTION_EVENT, BRM_OPTION_TEST, BRM_OPTION_AGAIN}},
    {HANDLER(HANDLE_WHEN, "when", "when(is_day) -> awake", BRM_NAMES("condition", "again")),
     1, {BRM_OPTION_TEST, BRM_OPTION_AGAIN}},
    {HANDLER(HANDLE_TIMER, "at", "at(300ms) { ... }", BRM_NAMES("time", "while")),
     1, {BRM_OPTION_SPAN, BRM_OPTION_WHILE}},
    {HANDLER(HANDLE_TIMER, "after", "after(2s) -> resting", BRM_NAMES("time", "while")),
     1, {BRM_OPTION_SPAN, BRM_OPTION_WHILE}},
    {HANDLER(HANDLE_SUCCESS, "on_success", "on_success -> resting", NO_PARAMS)},
    {HANDLER(HANDLE_FAILURE, "on_failure", "on_failure -> resting", NO_PARAMS)},
};
// clang-format on

#define BUILTIN_COUNT (sizeof builtins / sizeof *builtins)

static bool is_handler(const brm_builtin *builtin)
{
    return builtin->shape >= BRM_SHAPE_HOOK;
}

static const brm_builtin *find(const char *keyword, bool handlers)
{
    for (const brm_builtin *each = builtins; each < builtins + BUILTIN_COUNT; each++) {
        if (each->info.name[0] == keyword[0] && is_handler(each) == handlers &&
            strcmp(each->info.name, keyword) == 0) {
            return each;
        }
    }
    return NULL;
}

const brm_builtin *brm_find_builtin_node(const char *keyword)
{
    return find(keyword, false);
}

const brm_builtin *brm_find_builtin_handler(const char *keyword)
{
    return find(keyword, true);
}

void brm_offer_builtins(brm_suggestion *suggestion, bool handlers)
{
    for (const brm_builtin *each = builtins; each < builtins + BUILTIN_COUNT; each++) {
        if (is_handler(each) == handlers) {
            brm_suggestion_offer(suggestion, each->info.name);
        }
    }
}

bool brm_can_be_hidden(const brm_builtin *builtin)
{
    brm_clause_kind kind = builtin->kind;
    return kind == BRM_CLAUSE_LOG || kind == BRM_CLAUSE_POST || kind == BRM_CLAUSE_CLAIM ||
           kind == BRM_CLAUSE_GOTO || kind == BRM_CLAUSE_FINISH ||
           (kind >= BRM_CLAUSE_FOR_EACH && kind <= BRM_CLAUSE_COMMIT);
}

const brm_builtin_info *brm_builtin_at(uint32_t index)
{
    return index < BUILTIN_COUNT ? &builtins[index].info : brm_function_at(index - BUILTIN_COUNT);
}
