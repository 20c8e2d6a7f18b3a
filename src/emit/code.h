// A tree as instructions. Each says where to go on success (`yes`) and on failure (`no`), so a node
// that keeps no state, such as a sequence or an `invert`, compiles to nothing at all.
//
// A strand rests at an instruction of the plan's `resumes`. The *guards* are the nodes above it
// that have work to do on a later step; they are linked through `outer`, and run outermost first.
#ifndef BRM_EMIT_CODE_H
#define BRM_EMIT_CODE_H

#include "plan/plan.h"

typedef enum brm_opcode {
    // The commonest. A GUARD goes on inward unless it ends its child; a RESUME is a place to rest.
    BRM_DO_END, // of a visit, or of a handler's block
    BRM_DO_TRY, // the turn of a priority's child, fused with the test that it starts with
    BRM_DO_TEST,
    BRM_DO_ACTION,     // `negated`: it is exclusive
    BRM_DO_UNSETTLE,   // entering a priority, or a `while` that can settle; `negated`: after a test
    BRM_DO_START_TASK, // `yes`: its RESUME; `negated`: a TEST has asked its can_start
    BRM_RESUME_TASK,   // `state`: its own block
    BRM_GUARD_BRANCH,  // a priority's running child. `yes`: its TRY; `no`: the next; `first`
    BRM_GUARD_WHILE,
    BRM_LAST_COMMON_CODE = BRM_GUARD_WHILE,

    BRM_GUARD_UTILITY, // a utility's running child. `no`: UTILITY_NEXT
    BRM_GUARD_ON,      // `yes`: the child
    BRM_GUARD_CLAIM,
    BRM_GUARD_TIMEOUT,
    BRM_GUARD_CONTROL,
    BRM_GUARD_STATE, // a graph's innermost live state

    BRM_RESUME_WAIT,
    BRM_RESUME_WAIT_UNTIL,
    BRM_RESUME_WAIT_FOR,
    BRM_RESUME_REQUEST,
    BRM_RESUME_IDLE,
    // Goes to `yes`: a node to enter, or a parallel's first child. From after its node, it goes to
    // `first` for a success and `no` for a failure.
    BRM_RESUME_PROCEED,
    BRM_RESUME_ROOT,
    BRM_RESUME_START,

    BRM_DO_COMMIT, // a priority's child has won
    BRM_DO_REST,   // at `yes`
    BRM_DO_PAUSE,  // at `yes`, until the next step
    BRM_DO_SET,
    BRM_DO_POST,
    BRM_DO_LOG,
    BRM_DO_BIND, // a call's parameters and locals
    BRM_DO_SET_TIMER,
    BRM_DO_ENTER_ON,
    BRM_DO_FAIL_ON,
    BRM_DO_ENTER_WAIT_FOR, // `no`: its RESUME
    BRM_DO_PARALLEL_ENTER,
    BRM_DO_PARALLEL_VISIT, // `yes`: the child; `no`: the next child's turn
    BRM_DO_PARALLEL_ENDED, // `yes`: the parallel ends as this child did; `no`: the next turn
    BRM_DO_LOOP_ENTER,     // `no`: the limit is 0
    BRM_DO_LOOP_AGAIN,     // `yes`: the rest before the next pass; `no`: the limit is reached
    BRM_DO_COOLDOWN_ENTER,
    BRM_DO_COOLDOWN_BEGIN,
    BRM_DO_FORGET, // the cooldowns from `state` up to `strand` in the plan's `forgetful`
    BRM_DO_UTILITY_ENTER,
    BRM_DO_UTILITY_NEXT,
    BRM_DO_ORDER_ENTER,
    BRM_DO_ORDER_NEXT, // `no`: every child has been tried
    BRM_DO_CONTROL_ENTER,
    BRM_DO_CONTROL_ENDED,
    BRM_DO_CLAIM,
    BRM_DO_RELEASE,
    BRM_DO_REQUEST,
    BRM_DO_GRAPH_ENTER,
    BRM_DO_RUN_ENDED,
    BRM_DO_GOTO,
    BRM_DO_FINISH,
    BRM_DO_ROOT_BEGIN,
    BRM_DO_ROOT_END,
    BRM_DO_NOTE, // ENTER, or with a `status` RESULT
} brm_opcode;

typedef enum brm_test_kind {
    BRM_TEST_CALL,        // `ask`, with constant `args`
    BRM_TEST_FLAG,        // the bool at `state`
    BRM_TEST_POSTS,       // the count of an event's posts at `state`
    BRM_TEST_CAN_START,   // as CALL, with a block of `state` bytes
    BRM_TEST_SHARED_FLAG, // the bool whose name has the id `state`
    BRM_TEST_EXPR,
    BRM_TEST_NONE, // always passes
} brm_test_kind;

// One question on a route. `test` is NONE where only a full visit can say what `op` does.
typedef struct brm_check {
    const brm_op *op; // a TRY or a guard
    uint8_t test;
    bool answer; // before `negated`: the one that changes nothing
} brm_check;

// The checks of one guard, or of several that ask the game on the same beats. A timeout's leg has
// no `clean_bit`. A route ends with a leg of no checks.
typedef struct brm_leg {
    const brm_check *checks, *end;
    brm_time period;
    uint16_t clean_bit;
    bool only_calls; // every check is a CALL, as is usual
} brm_leg;

struct brm_op {
    uint8_t code;
    uint8_t test;
    bool negated; // the test
    union {
        uint8_t status;  // with which a child has ended
        uint8_t refusal; // of a TRY: its `test` if failing that leads to the next TRY, else NONE
    };
    uint16_t level; // the node's depth: which of the visit's `levels` is its own
    uint16_t clean_bit;
    brm_node node;
    uint32_t state;
    void *context;
    const brm_value *args;
    union {
        brm_condition_fn ask; // also an action
        brm_status (*update)(const brm_call *call);
        const brm_expr *expr;
        const brm_op *first;
    };
    const brm_op *yes, *no;
    const brm_op *outer;
    union {
        brm_time period;     // of a guard
        const brm_op *yield; // of a place to rest: where the visit goes on
    };
    const brm_leg *route; // of a place to rest; NULL where there is no shortcut
    brm_pc pc;
    uint32_t strand;
    uint32_t wake; // of a place to rest: where its node keeps the time when it is next due
};

// Whether the guard has times of its own at which it must be visited.
static inline bool brm_guard_is_timed(const brm_op *guard)
{
    return guard->code >= BRM_GUARD_TIMEOUT;
}

#endif
