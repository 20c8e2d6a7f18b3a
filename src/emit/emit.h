// What the files that give nodes their meaning share. Each writes a node's instructions in the
// order in which they run, for as many of these as it has:
//
//   entry   from ready, as far as it can go
//   guard   on a later visit, before it goes on in its child
//   place   on a later visit, where the strand rests
//   wake    when the strand comes to rest beneath it: when it next needs a visit
//   stop    when it is interrupted (stops.c)
//
// No instruction but a call site depends on how the game has bound its leaves, so that C can be
// generated without the game.
#ifndef BRM_EMIT_EMIT_H
#define BRM_EMIT_EMIT_H

#include "emit/assembler.h"

// Each node has a label for each of these.
typedef enum brm_part_of_node {
    BRM_ENTRY,
    BRM_GUARD,
    BRM_PLACE,
    BRM_BEFORE, // the place from which it is to be entered
    BRM_STOP_LINK,
    BRM_LEAVE, // a routine: stops a parallel's children, or leaves a state or graph
    BRM_PARTS_OF_NODE,
} brm_part_of_node;

typedef struct brm_emitter {
    brm_assembler as;
    brm_plan *plan;
    brm_code code;
    bool is_watched;
    bool is_quiet; // an observer is not told what is read
    brm_label first_label;
    brm_label end, returns, preempt, abandon, go_to_place; // shared routines
    uint32_t register_count, rank_count;
    // Scratch space: what the node has taken so far, where each node's begins, and the most.
    uint32_t scratch, scratch_floor, scratch_size;
    brm_cursor aside;         // after all the rest, out of the way
    brm_buffer waiting;       // the nodes for whose code a gap has been left
    struct brm_way *ways;     // working space of brm_emit_inward()
    brm_call_site spare_site; // written to when memory has run out
} brm_emitter;

// What surrounds a node.
typedef struct brm_context {
    brm_label yes, no;
    brm_label wake;      // goes outward through the guards' wakes, and then to `yield`
    brm_label yield;     // where the visit goes on when the strand has come to rest
    brm_label outermost; // the guard at which a visit begins, if there is one
    brm_label exited;    // where to go after a slow exit that a node above may be waiting for; or 0
    brm_label withdraws; // where a rival goes if the incumbent has a slow exit; or 0
    brm_time beat;       // a guard is sure to wake it on the beats of this period, if above 0
    bool stays_awake;    // a guard is sure to keep it awake
    bool may_challenge;  // an incumbent may be waiting for its turn
    bool may_overlap;    // and be left running while a task is tried
    bool is_beside;      // or while this strand, of a parallel in the rival, comes to rest
    bool may_keep_open;  // or be kept open when it is stopped
    bool is_in_block;    // of a handler, where nothing rests, and a halt cuts nothing short
    uint32_t registers, ranks; // how many are in use
} brm_context;

// Each takes an instruction's name, and then the rest of a brm_instruction.
#define EMIT(e, ...) \
    brm_add_instruction(&(e)->as, (brm_instruction){.code = BRM_VM_##__VA_ARGS__}, 0, true)
#define JUMP_IF(e, label, ...) \
    brm_add_instruction(&(e)->as, (brm_instruction){.code = BRM_VM_##__VA_ARGS__}, label, true)
#define JUMP_UNLESS(e, label, ...) \
    brm_add_instruction(&(e)->as, (brm_instruction){.code = BRM_VM_##__VA_ARGS__}, label, false)
// For what jumps without a test.
#define EMIT_TO JUMP_IF

static inline const brm_plan_node *brm_node_at(const brm_emitter *e, brm_node id)
{
    return &e->plan->nodes[id];
}

static inline bool brm_tells_reads(const brm_emitter *e)
{
    return e->is_watched && !e->is_quiet;
}

static inline brm_label brm_label_of(const brm_emitter *e, brm_node id, brm_part_of_node part)
{
    return e->first_label + id * BRM_PARTS_OF_NODE + part;
}

static inline brm_label brm_new_label(brm_emitter *e)
{
    return brm_new_labels(&e->as, 1);
}

static inline void brm_here(brm_emitter *e, brm_label label)
{
    brm_bind_label(&e->as, label);
}

static inline void brm_goto(brm_emitter *e, brm_label label)
{
    EMIT_TO(e, label, JUMP);
}

// Each compares the 32-bit word at `word`.
static inline void brm_goto_if_equal(brm_emitter *e, brm_label label, brm_operand word,
                                     uint32_t number)
{
    JUMP_IF(e, label, WITHIN, word, brm_number(number), brm_number(1));
}

static inline void brm_goto_unless_equal(brm_emitter *e, brm_label label, brm_operand word,
                                         uint32_t number)
{
    JUMP_UNLESS(e, label, WITHIN, word, brm_number(number), brm_number(1));
}

static inline brm_context brm_leading(brm_context at, brm_label yes, brm_label no)
{
    at.yes = yes;
    at.no = no;
    return at;
}

// Of the node that is being emitted.
static inline brm_operand brm_strand(const brm_emitter *e)
{
    return brm_in_record(brm_node_at(e, e->as.node)->strand);
}

static inline brm_operand brm_clean_bit(const brm_emitter *e, brm_node id)
{
    return brm_number(brm_node_at(e, id)->clean_bit & ~(uint32_t)BRM_NEVER_CLEAN);
}

// A state's first nested state or its RUN, as `kind` says; else BRM_NO_NODE.
static inline brm_node brm_body_of(const brm_emitter *e, brm_node state, brm_clause_kind kind)
{
    brm_node end = brm_node_at(e, state)->end;
    brm_node body = state + 1;
    while (body < end && brm_is_handler(brm_node_at(e, body))) {
        body = brm_node_at(e, body)->end;
    }
    return body < end && brm_node_at(e, body)->kind == kind ? body : BRM_NO_NODE;
}

// Has the code of the node and all beneath it go here. It ends by going to `at.yes` or `at.no`. It
// is written when the caller has returned, so a deep tree needs no deep stack.
void brm_emit_node(brm_emitter *e, brm_node id, brm_context at);

// The meaning of the node `id`, which is the assembler's `node`.
typedef void brm_emit_fn(brm_emitter *e, brm_node id, brm_context at);

// Each returns the first of `count` that are free, and keeps them for as long as `at` lasts.
uint32_t brm_take_registers(brm_emitter *e, brm_context *at, uint32_t count);
uint32_t brm_take_ranks(brm_emitter *e, brm_context *at, uint32_t count);

// Returns the offset of room for a list or struct, which lasts until another node needs any.
uint32_t brm_take_scratch(brm_emitter *e, const brm_aggregate *type);

// Sets the node's parameters and locals.
void brm_emit_locals(brm_emitter *e, brm_context at);

// Has the next instructions go out of the way. Returns the cursor to put back after them.
brm_cursor brm_go_aside(brm_emitter *e);

// Goes to the label `first + vm.choice`.
void brm_emit_switch(brm_emitter *e, brm_label first, uint32_t count);

// Tells an observer that the node is entered (BRM_READY) or has ended.
void brm_emit_status(brm_emitter *e, brm_status status);

// expressions.c. Each may use the registers from `reg` on.

// Returns where its value is: in `reg`, unless it has an address of its own.
brm_operand brm_emit_operand(brm_emitter *e, const brm_expr *expr, uint32_t reg);
void brm_emit_value(brm_emitter *e, const brm_expr *expr, uint32_t reg);
// The same for what an observer is told of as the node's test or score.
brm_operand brm_emit_observed(brm_emitter *e, const brm_expr *expr, uint32_t reg);
// Goes to `target` if a node's test comes to `jumps_if`.
void brm_emit_test(brm_emitter *e, const brm_expr *expr, uint32_t reg, brm_label target,
                   bool jumps_if);
// The node's `value`, or a draw from that up to its `second`.
brm_operand brm_emit_duration(brm_emitter *e, uint32_t reg);
// Returns the operand by which an ASK finds them.
brm_operand brm_emit_args(brm_emitter *e, const brm_expr *args, uint32_t count, bool are_constant,
                          uint32_t reg);
void brm_emit_copy(brm_emitter *e, brm_operand to, brm_operand from, uint8_t type);
// Into the record, with the bytes of a list or struct.
void brm_emit_store(brm_emitter *e, uint32_t offset, brm_operand from, const brm_expr *expr);
void brm_emit_operation(brm_emitter *e, brm_operation how, uint8_t type, brm_operand left,
                        brm_operand right, uint32_t reg);
// Whether it can be read from the record, and where.
bool brm_find_stored(const brm_emitter *e, const brm_expr *expr, uint32_t *offset);
// For brm_evaluate().
void brm_emit_routine(brm_emitter *e, const brm_expr *expr);
brm_call_site *brm_new_site(brm_emitter *e, const brm_binding *binding, const brm_value *constants);

// aggregates.c
void brm_emit_aggregate(brm_emitter *e, const brm_expr *expr, uint32_t reg);
brm_emit_fn brm_emit_set;

// stopwatches.c
void brm_emit_stopwatch(brm_emitter *e, const brm_expr *expr, uint32_t reg);
void brm_emit_stopwatch_routine(brm_emitter *e);

// places.c

size_t brm_size_of_ways(const brm_plan *plan);
// Says where a visit goes on when its strand rests at `pc`.
void brm_add_place(brm_emitter *e, brm_pc pc, brm_label label, brm_context at);
// The next instruction is the node's own place.
void brm_begin_place(brm_emitter *e, brm_context at);
// From the node's guard, goes to the next guard or the place among the nodes from `first` to `end`.
void brm_emit_inward(brm_emitter *e, brm_node first, brm_node end, brm_context at);
// From a graph's guard, goes to that of its innermost live state.
void brm_emit_state_search(brm_emitter *e, brm_label otherwise);
// Goes on in one of a parallel's strands, or to `done` if it has ended.
void brm_emit_strand(brm_emitter *e, brm_node child, brm_label done);
// Stop comes before start. `pc` is how far the strand has come.
void brm_emit_preemption(brm_emitter *e, brm_pc pc, brm_context at);
// The same before a task starts, unless it is to overlap the incumbent.
void brm_emit_way_for_task(brm_emitter *e, brm_context at);
// The code that follows is for a node that was kept open, and has its state back. Returns the label
// for one that was not; or 0, and adds nothing, if the node never is.
brm_label brm_emit_reopening(brm_emitter *e, brm_context at);
// Before the node writes to its own state.
void brm_emit_save_branch(brm_emitter *e, brm_context at);
// After a call that may have halted the agent, which is then left at `pc`.
void brm_emit_halt_check(brm_emitter *e, brm_pc pc, brm_context at);
// Each ends the strand's part in the visit. A pause lasts until the next step.
void brm_emit_rest(brm_emitter *e, brm_pc pc, brm_context at);
void brm_emit_pause(brm_emitter *e, brm_pc pc, brm_context at);
// Goes to `target` if the strand rests beneath the node, as it did when the pass began; or not.
void brm_emit_is_beneath(brm_emitter *e, brm_label target, bool jumps_if);
// From now on the strand does not count as resting beneath that node.
void brm_emit_leave(brm_emitter *e, brm_node id);
// A child that has been running counts as entered afresh from here on. Goes to `fresh` if it has
// not been.
void brm_emit_leave_if_beneath(brm_emitter *e, brm_label fresh);
// The context of a guard's children.
brm_context brm_guarded(const brm_emitter *e, brm_context at);
// Gives `*at` a wake on the beats of `period`, for as long as that bit is not clean.
void brm_add_beat_wake(brm_emitter *e, brm_context *at, uint16_t clean_bit, brm_time period);
// Gives it a wake at a time that the record keeps.
void brm_add_timer_wake(brm_emitter *e, brm_context *at, uint32_t offset);

// stops.c

// Stops what runs beneath the node, in the strand at `pc`. `by` is for an observer.
void brm_emit_stop(brm_emitter *e, brm_operand pc, brm_node keep, brm_stop_reason reason,
                   brm_node by);
void brm_emit_reason(brm_emitter *e, brm_stop_reason reason, brm_node by);
// A stop for the reason that was last given.
void brm_emit_stop_beneath(brm_emitter *e, brm_operand pc, brm_node keep);
void brm_emit_forget(brm_emitter *e, brm_node first, brm_node end);
void brm_emit_stop_routines(brm_emitter *e);

// exits.c

// The labels of a node that may have to wait for a slow exit. All are 0 for any other.
typedef struct brm_exit {
    brm_label goes_on, waits, inward, exited;
} brm_exit;

// `inner` is the context of the node's children.
brm_exit brm_begin_exit(brm_emitter *e, brm_context *inner);
// Begins its guard.
void brm_emit_exit_guard(brm_emitter *e, brm_exit exit, brm_context at);
// Before it stops its child: goes on only if that can be done at once. `then` is as tick/exits.h
// has it.
void brm_emit_await_exit(brm_emitter *e, brm_exit exit, brm_status then);
// What comes after the wait, which ends at `afresh`, `at.yes` or `at.no`.
void brm_emit_exit_end(brm_emitter *e, brm_exit exit, brm_stop_reason reason, brm_label afresh,
                       brm_context at);
// Goes to `inward` if the guard is between a node that is waiting and its `try`.
void brm_emit_pass_through(brm_emitter *e, brm_label inward, brm_context at);
// Goes to `target` if a `commit` holds the node's evaluation off.
void brm_emit_is_held_off(brm_emitter *e, brm_label target);
// Whether the end of a `commit` is to give rivals a turn.
bool brm_yields_to_rivals(const brm_emitter *e, brm_node commit);
brm_emit_fn brm_emit_commit, brm_emit_try, brm_emit_finally;

// items.c
brm_emit_fn brm_emit_for_each, brm_emit_best;
void brm_emit_best_score(brm_emitter *e, uint32_t reg);
// leaves.c
brm_emit_fn brm_emit_task, brm_emit_action, brm_emit_control, brm_emit_request;
// waits.c
brm_emit_fn brm_emit_wait, brm_emit_wait_until, brm_emit_wait_for, brm_emit_idle;
// composites.c
brm_emit_fn brm_emit_series, brm_emit_ordered, brm_emit_parallel, brm_emit_slot;
// choices.c
brm_emit_fn brm_emit_priority, brm_emit_utility;
// Puts the score of a child in that register, and may use those after it.
void brm_emit_score(brm_emitter *e, brm_node child, uint32_t reg);
// Goes to `target` if an evaluation of that priority or utility is due, or else if not.
void brm_emit_is_due(brm_emitter *e, brm_node id, brm_label target, bool jumps_if);
// decorators.c
brm_emit_fn brm_emit_if, brm_emit_while, brm_emit_on, brm_emit_timeout, brm_emit_cooldown,
    brm_emit_claim;
void brm_emit_cooldown_start(brm_emitter *e, brm_context at);
// passes.c
brm_emit_fn brm_emit_loop, brm_emit_call, brm_emit_root;
// states.c and handlers.c
brm_emit_fn brm_emit_graph, brm_emit_goto, brm_emit_finish;
bool brm_has_exit_work(const brm_emitter *e, brm_node state);
void brm_emit_state_exit(brm_emitter *e, brm_context at);

#endif
