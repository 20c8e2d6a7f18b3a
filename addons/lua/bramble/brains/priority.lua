-- PriorityNode.
--
-- It *thinks*, trying its children in order, once its period has passed since it last did. In between
-- it runs only the child that it chose, and ends as that does; entered then, it stays READY.
local require = ...
local events = require "bramble.brains.events"
local text = require "bramble.brains.text"

local fill = text.fill

-- Beneath a parallel, a child that has ended is reset when the priority next thinks.
local NOTING_END = [[
try {
selector {
sequence {
$child
set $has_ended = true
}
force_failure { set $has_ended = true }
}
} finally { if(not $has_ended) {
$reset} }]]

local function write_children(node, out, plan)
    local parts, outer_periods = {}, out.periods_above
    out.periods_above = { plan.due }
    for _, due in ipairs(outer_periods) do
        out.periods_above[#out.periods_above + 1] = due
    end
    for place, child in ipairs(out:children(node)) do
        local mark = out:mark()
        local part = { text = out:child_text(child) }
        local customs, heard, has_behaviour = out:since(mark)
        part.customs, part.has_behaviour = customs, has_behaviour
        part.event = out:is(child, "Event") and heard[1]
        local reset = heard[1] and events.reset(heard) or ""
        if reset ~= "" then
            local has_ended = out:local_name("has_ended_" .. place)
            part.text = fill(NOTING_END, { child = part.text, has_ended = has_ended, reset = reset })
            plan.locals = plan.locals .. "var " .. has_ended .. " = false\n"
            plan.think = plan.think .. ("if(%s and %s) {\n%sset %s = false\n} else { success }\n")
                :format(plan.thinks, has_ended, reset, has_ended)
        end
        parts[place] = part
    end
    out.periods_above = outer_periods
    return parts
end

-- The children of a `priority`. An `if` asks only on entry, so it shuts out all but the one that runs.
local function join_rivals(parts, first, last, plan)
    local lines, precedes_behaviour = {}, false
    for place = last, first, -1 do
        local part = parts[place]
        local source = part.text
        if precedes_behaviour and part.customs[1] then
            source = "selector {\n" .. source .. "\nforce_failure { lua_forget_orders }\n}"
        end
        lines[place - first + 1] = plan.due and "if(" .. plan.thinks .. ") {\n" .. source .. "\n}" or source
        precedes_behaviour = precedes_behaviour or part.has_behaviour
    end
    return table.concat(lines, "\n")
end

local function write_plain(out, parts, plan)
    local source = join_rivals(parts, 1, #parts, plan)
    if plan.think ~= "" then
        source = "force_failure {\n" .. plan.think .. "}\n" .. source
    end
    if plan.due then
        source = source .. "\nforce_failure {\n" .. plan.ending .. "}"
    end
    source = "priority(overlap: true) " .. plan.label .. " {\n" .. source .. "\n}"
    out:put(plan.locals == "" and source or "sequence {\n" .. plan.locals .. source .. "\n" .. plan.ending .. "}")
end

-- While an EventNode runs, the children before it are still tried, and it and any event of as high a
-- `priority` are visited even after one of those has been found. The last that runs wins. So several
-- children can be running at once, and each *group* gets a strand: an event, or the others between two.

local function group_parts(parts, plan)
    local groups, first = {}, 1
    for place, part in ipairs(parts) do
        if part.event or place == #parts or parts[place + 1].event then
            local group = { number = #groups + 1, event = part.event, text = part.text, customs = {} }
            if place > first then
                group.text = "priority(overlap: true) {\n" .. join_rivals(parts, first, place, plan) .. "\n}"
            end
            for i = first, place do
                group.has_behaviour = group.has_behaviour or parts[i].has_behaviour
                for _, custom in ipairs(parts[i].customs) do
                    group.customs[#group.customs + 1] = custom
                    group.asks_first = group.asks_first or custom.CanStart ~= nil
                end
            end
            groups[group.number], first = group, place + 1
        end
    end
    return groups
end

-- Only the order of the events' priorities is part of the shape. Ranks count from 1.
local function rank_events(groups)
    for _, group in ipairs(groups) do
        group.rank = group.event and 1
        for _, other in ipairs(group.event and groups or {}) do
            if other.event and (other.event.node.priority or 0) < (group.event.node.priority or 0) then
                group.rank = group.rank + 1
            end
        end
    end
end

-- A node with a CanStart has its rivals told before its first Visit.
local function note_rivals(groups)
    for _, group in ipairs(groups) do
        for _, custom in ipairs(group.asks_first and group.customs or {}) do
            for _, other in ipairs(custom.CanStart and groups or {}) do
                custom._rivals = custom._rivals or {}
                custom._rivals[#custom._rivals + 1] = other ~= group and other.customs or nil
            end
        end
    end
end

-- `chosen` is the number of the group that has won, and `before` what it was as the step began. `rank`
-- is that group's, if it is an event.
local LOCALS = [[
var $chosen = 0
var $before = 0
var $rank = 0
var $winner = 0
var $is_found = false
var $is_ousted = false
]]

local BEGINNING = [[
loop {
$think set $before = $chosen
set $rank = $rank_of_chosen
set $winner = 0
set $is_found = false
set $is_ousted = false
}]]

-- A group that is displaced by a later one is stopped only on the next step, and may begin again in it.
local GROUP = [[
loop {
until_success(per_step: 1) {
set $runs = false
wait_until($thinks and $may_run$is_heard)
set $runs = true
$on_entry selector {
while(($runs and (not $thinks or $may_run))$or_stop, start: true) {
force_success {
$child
set $winner = $number
}
set $runs = false
}
$after_stop
}
}
}
loop {
$forget if($thinks and ($runs or $winner == $number)) {
$on_winning set $chosen = $number
set $is_found = true
} else { success }
}]]

local INTERRUPTION = [[
if($runs and $chosen != $number) {
$interrupt set $runs = false
} else { success }
]]

local function describe_group(out, group, names, has_behaviour)
    local values = setmetatable({
        number = group.number, runs = out:local_name("runs_" .. group.number), child = group.text,
        may_run = "not " .. names.is_found, is_heard = "", forget = "", on_entry = "", on_winning = "",
        or_stop = "", after_stop = "failure", interrupt = "", own_rank = group.rank,
    }, { __index = names })
    local event = group.event
    if event then
        values.heard, values.outranks = event.heard, fill("($rank > 0 and $rank <= $own_rank)", values)
        values.may_run = fill("((not $is_found or $outranks) and not ($is_ousted and $before == $number))", values)
        values.is_heard = " and " .. event.heard
        values.forget = fill(event.deaf and "set $heard = $heard and $may_run\n" or "set $heard = false\n", values)
        values.on_winning = fill("set $is_ousted = $is_ousted or ($outranks and $chosen == $before)\n", values)
    elseif group.has_behaviour or group.asks_first then
        -- In the game, an order to the body would make the event's own behaviour fail.
        values.on_winning = fill("set $rank = if(lua_has_moved, 0, $rank)\n", values)
    end
    if has_behaviour or group.asks_first then
        values.on_entry = "lua_forget_orders\n"
    end
    local interruption = events.interruption(out, group.customs, "preempted")
    if interruption then
        values.or_stop, values.interrupt = " or " .. interruption, "force_success { check(" .. interruption .. ") }\n"
    end
    if has_behaviour then
        values.or_stop = values.or_stop .. fill(" or lua_hush(not $runs)", values)
        values.after_stop = "force_failure { lua_end_hush }"
        values.interrupt = values.interrupt .. (group.has_behaviour and "lua_release_body\n" or "")
    end
    return values
end

local function write_with_events(out, parts, plan)
    local groups, names, has_behaviour = group_parts(parts, plan), { thinks = plan.thinks, think = plan.think }, false
    rank_events(groups)
    note_rivals(groups)
    for name in LOCALS:gmatch("%$([%a_]+)") do
        names[name] = out:local_name(name)
    end
    for _, group in ipairs(groups) do
        has_behaviour = has_behaviour or group.has_behaviour
    end
    local locals, strands, interruptions, running, ranks = {}, {}, {}, {}, {}
    for number, group in ipairs(groups) do
        local values = describe_group(out, group, names, has_behaviour)
        locals[number], running[number] = "var " .. values.runs .. " = false\n", "check(" .. values.runs .. ")\n"
        strands[number], interruptions[number] = fill(GROUP, values), fill(INTERRUPTION, values)
        ranks[number] = group.rank or 0
    end
    names.rank_of_chosen = ("lua_ranks_%d[%s]"):format(#out.variables + 1, names.chosen)
    out.variables[#out.variables + 1] = ("const lua_ranks_%d: list<int, %d> = [0, %s]\n")
        :format(#out.variables + 1, #ranks + 1, table.concat(ranks, ", "))
    out:put("# ranks " .. table.concat(ranks, " "))
    out:put("sequence {\n" .. plan.locals .. fill(LOCALS, names) .. table.concat(locals))
    out:put("race " .. plan.label .. " {")
    out:put(fill(BEGINNING, names))
    out:put(table.concat(strands, "\n"))
    out:put("until_failure {\n" .. table.concat(interruptions) .. "selector {\n" .. table.concat(running) .. "}\n}\n}")
    out:put(plan.ending .. fill("check($winner > 0 and $winner == $chosen)\n}", names))
end

local function plan_period(node, out, period, plan)
    local values = {
        due = out:variable("due", "duration"), rest = out:variable("rest", "int"), slot = out:slot(period),
        thinks = out:local_name("thinks"), has_thought = out:local_name("has_thought"),
        scatters = tostring(not node.noscatter),
    }
    out.periods[#out.periods + 1] = values.due
    plan.due, plan.thinks = values.due, values.thinks
    plan.locals = fill("var $thinks = false\nvar $has_thought = false\n", values)
    plan.think = fill("lua_think($slot, $scatters, $due, $rest, $thinks, $has_thought)\n", values)
    -- A child that ends between two evaluations has the next made at once.
    plan.ending = fill("set $due = if($has_thought and not $thinks, 0s, $due)\n", values)
    if out.tells_ready then
        plan.ending = plan.ending .. fill("set lua_ready = not $has_thought\n", values)
    end
    if not out.parent then
        out.is_resting = out:variable("is_resting", "bool")
        plan.ending = plan.ending .. ("set %s = not %s\n"):format(out.is_resting, values.has_thought)
    end
end

return function(node, out)
    local period = node.period or 0
    -- A save finds its tree by a name that holds the period. One that is drawn at random makes no new shape.
    out:put(text.is_round(period) and "# period " .. text.duration(period) or nil)
    if not out:children(node)[1] then
        return out:leaf("failure", node.name)
    end
    local plan = { label = out:row(node.name), thinks = "true", locals = "", think = "", ending = "" }
    if period > 0 then
        plan_period(node, out, period, plan)
    end
    local parts, write = write_children(node, out, plan), write_plain
    for place = 2, #parts do
        write = parts[place].event and write_with_events or write
    end
    write(out, parts, plan)
    return period > 0
end
