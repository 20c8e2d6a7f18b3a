// Finds tasks that are interrupted and restarted again and again, and what would steady them.
#include "../../src/util/allocator.h"
#include "causes.h"

#define CAUSES_SHOWN 4

typedef enum fault {
    FAULT_NONE,
    FAULT_FLIPPING_TEST,  // `culprit` is the test
    FAULT_CLOSE_SCORES,   // the utility
    FAULT_FALSE_START,    // the task that starts and then fails
    FAULT_BRIEF_RIVAL,    // the rival branch
    FAULT_SHORT_COOLDOWN, // the cooldown in such a branch
    FAULT_REPEATED_EVENT  // the `on`
} fault;

typedef struct cause {
    fault kind;
    brm_node culprit;
    uint32_t count;
    const rec_entry *stop; // the latest
} cause;

typedef struct streak {
    const rec_entry *tree, *first, *last;
    uint32_t count;
    cause causes[CAUSES_SHOWN];
    uint32_t cause_count;
    bool is_blamed; // its last interruption
} streak;

typedef struct search {
    rec_view view;
    const brm_allocator *allocator;
    streak *open; // by node
    streak *found;
    size_t found_count, found_capacity;
    bool is_out_of_memory;
} search;

static bool is_test(const rec_view *view, brm_node node)
{
    rec_role role = rec_role_of(view, node);
    return role == REC_WHILE || role == REC_IF || role == REC_TEST ||
           strcmp(view->nodes[node].info.kind, "when") == 0;
}

static fault blame_rival(const rec_view *view, const rec_entry *stop, brm_node *culprit)
{
    brm_node rival = brm_rec_rival(view, stop);
    if (rival == BRM_NO_NODE) {
        return FAULT_NONE;
    }
    brm_node decider = brm_rec_decider(view, rival);
    const rec_entry *end = rec_past(view, decider)->run.end;
    bool has_failed = rec_result(view, decider) == BRM_FAILURE;
    if (rec_role_of(view, rec_parent(view, rival)) == REC_UTILITY && !has_failed) {
        *culprit = rec_parent(view, rival);
        return FAULT_CLOSE_SCORES;
    }
    *culprit = decider;
    if (is_test(view, decider) && (end == NULL || end->time > stop->time ||
                                   rec_role_of(view, rec_parent(view, rival)) == REC_REACTIVE)) {
        return FAULT_FLIPPING_TEST;
    }
    if (has_failed && end->time == stop->time) {
        return FAULT_FALSE_START;
    }
    for (brm_node node = brm_rec_focus(view, rival); node != rec_parent(view, rival);
         node = rec_parent(view, node)) {
        if (rec_role_of(view, node) == REC_COOLDOWN) {
            *culprit = node;
            return FAULT_SHORT_COOLDOWN;
        }
    }
    *culprit = rival;
    return FAULT_BRIEF_RIVAL;
}

// Asked as the task starts again, when all of one cycle is known.
static fault blame(const rec_view *view, const rec_entry *stop, brm_node *culprit)
{
    *culprit = stop->other;
    if (stop->detail == BRM_STOP_PREEMPTED) {
        return blame_rival(view, stop, culprit);
    }
    if (stop->detail == BRM_STOP_TRANSITION) {
        brm_node state = stop->node;
        while (state != 0 && rec_role_of(view, state) != REC_STATE) {
            state = rec_parent(view, state);
        }
        *culprit = brm_rec_handler_of(view, state, stop);
    }
    if (*culprit == BRM_NO_NODE) {
        return FAULT_NONE;
    }
    if (stop->detail == BRM_STOP_EVENT) {
        return FAULT_REPEATED_EVENT;
    }
    return is_test(view, *culprit) ? FAULT_FLIPPING_TEST : FAULT_NONE;
}

static void add_cause(const rec_view *view, streak *open)
{
    brm_node culprit;
    fault kind = blame(view, open->last, &culprit);
    uint32_t place = 0;
    while (place < open->cause_count &&
           (open->causes[place].kind != kind || open->causes[place].culprit != culprit)) {
        place++;
    }
    if (kind != FAULT_NONE && place < CAUSES_SHOWN) {
        open->causes[place] = (cause){kind, culprit, open->causes[place].count + 1, open->last};
        open->cause_count += place == open->cause_count;
    }
    open->is_blamed = true;
}

// The task has not started again, so its last interruption goes with an earlier one that is alike.
static void blame_by_likeness(streak *open)
{
    for (cause *each = open->causes; each < open->causes + open->cause_count; each++) {
        if (each->stop->other == open->last->other && each->stop->detail == open->last->detail) {
            each->count++;
            return;
        }
    }
}

static void close_streak(search *hunt, streak *open)
{
    if (!open->is_blamed) {
        blame_by_likeness(open);
    }
    if (open->count >= BRM_THRASH_COUNT && open->cause_count > 0) {
        if (brm_reserve_array(hunt->allocator, &hunt->found, &hunt->found_capacity,
                              hunt->found_count + 1, sizeof *open)) {
            hunt->found[hunt->found_count++] = *open;
        } else {
            hunt->is_out_of_memory = true;
        }
    }
    *open = (streak){0};
}

static void take_entry(search *hunt, const rec_entry *entry)
{
    const rec_view *view = &hunt->view;
    streak *open = &hunt->open[entry->node];
    const rec_run *run = &rec_past(view, entry->node)->run;
    if (open->count > 0 &&
        (open->tree != view->history.tree || entry->time - open->last->time > BRM_THRASH_GAP ||
         (run->end == entry && rec_result(view, entry->node) == BRM_SUCCESS))) {
        close_streak(hunt, open);
    }
    if (entry->kind == BRM_NOTICE_STOP) {
        open->tree = view->history.tree;
        open->first = open->count++ == 0 ? entry : open->first;
        open->last = entry;
        open->is_blamed = false;
    } else if (entry->kind == BRM_NOTICE_ENTER && open->count > 0 && !open->is_blamed) {
        add_cause(view, open);
    }
}

static void say_fix(rec_text *text, const rec_view *view, const cause *found)
{
    brm_node culprit = found->culprit;
    rec_span test = brm_rec_argument(view, culprit, NULL);
    const char *written = view->nodes[culprit].info.text;
    if (strcmp(view->nodes[culprit].info.kind, "condition") == 0) {
        test = (rec_span){written, strlen(written)};
    }
    if (found->kind == FAULT_FLIPPING_TEST) {
        brm_rec_say(text, "`%S` kept changing. ", test);
        // A guard should outlast a blink, and a transition should not be set off by one.
        bool is_when = strcmp(view->nodes[culprit].info.kind, "when") == 0;
        if (strstr(written, "hold(") || strstr(written, "within(") ||
            strstr(written, "sustained(")) {
            brm_rec_say(text, "Give it a longer time");
        } else {
            brm_rec_say(text, "Steady it with `%s(%S, %t)`", is_when ? "sustained" : "within", test,
                        BRM_THRASH_GAP);
        }
        brm_rec_say(text, rec_role_of(view, culprit) == REC_WHILE
                              ? ", or give the `while` a stricter `start`."
                              : ".");
    } else if (found->kind == FAULT_REPEATED_EVENT) {
        brm_rec_say(text, "%S kept coming. Write `on(%S, again: ignore)` to let it carry on.", test,
                    test);
    } else if (found->kind == FAULT_CLOSE_SCORES) {
        brm_rec_say(text, "the scores in ");
        brm_rec_say_title(text, view, culprit);
        brm_rec_say(text, " kept crossing. Give it a%s `margin`, which favours the running branch.",
                    brm_rec_argument(view, culprit, "margin").length > 0 ? " larger" : "");
    } else if (found->kind == FAULT_SHORT_COOLDOWN) {
        brm_rec_say_full_title(text, view, culprit);
        brm_rec_say(text, " kept letting its branch take over. Give it a longer time%s.",
                    brm_rec_argument(view, culprit, "from").length > 0
                        ? ""
                        : ", with `from: end` if that branch may fail");
    } else {
        brm_rec_say_exact_title(text, view, culprit);
        brm_rec_say(text,
                    found->kind == FAULT_FALSE_START
                        ? " kept failing after its branch had taken over. Decide before taking "
                          "over: decline in a `can_start`, or put the test first."
                        : " kept taking over and soon ending. Put it in a `cooldown`, or have it "
                          "decline in a `can_start` until it is really needed.");
    }
}

static int compare_streaks(const void *a, const void *b)
{
    const rec_entry *first = ((const streak *)a)->first;
    const rec_entry *second = ((const streak *)b)->first;
    return (first > second) - (first < second);
}

static void find_streaks(search *hunt)
{
    const rec_track *track = hunt->view.track;
    for (uint32_t i = 0; i < track->count; i++) {
        const rec_entry *entry = &track->entries[i];
        brm_rec_view_add(&hunt->view, entry);
        if (i >= track->summary_count && entry->node != BRM_NO_NODE &&
            rec_role_of(&hunt->view, entry->node) == REC_TASK) {
            take_entry(hunt, entry);
        }
    }
    for (brm_node node = 0; node < track->most_nodes; node++) {
        close_streak(hunt, &hunt->open[node]);
    }
    if (hunt->found_count > 0) {
        qsort(hunt->found, hunt->found_count, sizeof *hunt->found, compare_streaks);
    }
}

static void report_streaks(search *hunt, void (*report)(void *, const brm_thrash *), void *context)
{
    for (size_t i = 0; i < hunt->found_count; i++) {
        const streak *found = &hunt->found[i];
        char line[BRM_ANSWER_SIZE];
        rec_text text = brm_rec_text_on(line, sizeof line);
        brm_thrash thrash = {found->first->node, found->first->time, found->last->time,
                             found->count, line};
        // The words need only the tree of that time.
        rec_view view = hunt->view;
        view.nodes = view.track->recording->trees[found->tree->name].nodes;
        brm_rec_say_exact_title(&text, &view, thrash.node);
        brm_rec_say(&text, " was interrupted %u times from %t to %t", thrash.count, thrash.from,
                    thrash.to);
        for (const cause *each = found->causes; each < found->causes + found->cause_count; each++) {
            if (found->cause_count == 1) {
                brm_rec_say(&text, ", because ");
            } else {
                brm_rec_say(&text, "%s %u of them because ", each == found->causes ? ":" : "",
                            each->count);
            }
            say_fix(&text, &view, each);
        }
        report(context, &thrash);
    }
}

brm_result brm_report_thrash(const brm_track *track,
                             void (*report)(void *context, const brm_thrash *thrash), void *context)
{
    if (track == NULL || report == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    const rec_track *own = (const rec_track *)track;
    search hunt = {.allocator = &own->recording->allocator};
    hunt.open = brm_allocate_array(hunt.allocator, own->most_nodes, sizeof *hunt.open);
    hunt.is_out_of_memory = brm_rec_view_open(&hunt.view, track) != BRM_OK || hunt.open == NULL;
    if (!hunt.is_out_of_memory) {
        find_streaks(&hunt);
    }
    if (!hunt.is_out_of_memory) {
        report_streaks(&hunt, report, context);
    }
    brm_release_array(hunt.allocator, hunt.found, hunt.found_capacity, sizeof *hunt.found);
    brm_release_array(hunt.allocator, hunt.open, own->most_nodes, sizeof *hunt.open);
    brm_rec_view_close(&hunt.view);
    return hunt.is_out_of_memory ? BRM_ERROR_MEMORY : BRM_OK;
}
