// The clock of a PriorityNode, whose period counts from its last evaluation.
//
// A period is often a whole number of frames, and then the last bits of Lua's numbers decide on
// which frame it has passed. So a time is kept here as the engine's microseconds, and a *rest*.

#include "brain_leaves.h"
#include "calls.h"
#include "values.h"

// Half a microsecond of these fits in an int, and they are as fine as a double is from 2 seconds
// on.
#define RESTS_IN_A_SECOND 0x1p51
// The game spreads the evaluations of a crowd only in this many periods after its clock began.
#define SCATTERED_PERIODS 2.5

enum {
    ARG_PERIOD,
    ARG_SCATTERS,
    ARG_DUE,
    ARG_REST,
    OUT_DUE,
    OUT_REST,
};

static int32_t rest_of(lua_Number seconds)
{
    lua_Number rest = (seconds - brl_seconds(brl_time(seconds))) * RESTS_IN_A_SECOND;
    return rest > INT32_MIN && rest < INT32_MAX ? (int32_t)rest : 0;
}

// If the period has passed, starts the next.
static bool renew_period(const brm_call *call)
{
    const brm_lua *link = call->context;
    const brm_value *args = call->args;
    lua_Number now = brl_exact_time(link, call->world);
    brm_time due = args[ARG_DUE].as_duration;
    if (due != 0 &&
        (call->now < due || (call->now == due && rest_of(now) <= args[ARG_REST].as_int))) {
        return false;
    }
    lua_Number period = brl_slot_number(call);
    if (args[ARG_SCATTERS].as_bool && !link->no_scatter && now < SCATTERED_PERIODS * period) {
        period *= brm_random_between(call, 0, 1);
    }
    // A C game's clock is exact, and there a period that is up has passed.
    bool is_exact = link->host.world != NULL;
    brm_time left = is_exact ? brl_time(period) : brl_time(now + period) - brm_now(call->world);
    brm_output(call, OUT_DUE, brm_duration(call->now + (left > 0 ? left : 1)));
    brm_output(call, OUT_REST, brm_int(is_exact ? -1 : rest_of(now + period)));
    return true;
}

static brm_value read_clock(const brm_call *call)
{
    return brm_duration(call->now);
}

brm_result brl_bind_period_leaves(brm_lua *link)
{
    return BRL_FIRST_ERROR(
        brm_bind_query(link->world, "lua_now", read_clock, link),
        brm_bind_action(link->world,
                        "lua_renew(slot: int, scatters: bool, due: duration, rest: int, "
                        "out next_due: duration, out next_rest: int)",
                        renew_period, link));
}
