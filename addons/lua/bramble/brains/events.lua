-- EventNode.
--
-- In the game an event sets a flag on the node, which is cleared when the node is reset, or when a frame
-- ends while its parent runs. So an event waits for as long as the parent is READY. Beneath a running
-- ParallelNode the end of a frame does nothing, and a node that has ended is reset only just before it
-- is used again, which loses an event that came meanwhile: the node is *deaf* until then.
local require = ...
local custom = require "bramble.brains.custom"
local text = require "bramble.brains.text"

local events = {}

-- Statements that set a variable of each of those events, or of those directly beneath `parent`.
local function set_each(list, variable, value, parent)
    local lines = {}
    for _, event in ipairs(list) do
        if event[variable] and (not parent or event.parent == parent) then
            lines[#lines + 1] = ("set %s = %s\n"):format(event[variable], tostring(value))
        end
    end
    return table.concat(lines)
end

-- What resetting a node does to the events beneath it; "" if nothing.
function events.reset(list)
    return set_each(list, "deaf", false)
end

function events.forget(list, parent)
    return set_each(list, "heard", false, parent)
end

-- The block that is run as each post of the event arrives.
function events.arrival(event)
    local lines = { ("set %s = %s"):format(event.heard, event.deaf and "not " .. event.deaf or "true") }
    for _, due in ipairs(event.periods) do
        lines[#lines + 1] = "set " .. due .. " = 0s"
    end
    return ("always on(%s) {\n%s\n}\n"):format(event.name, table.concat(lines, "\n"))
end

function events.has_event_child(out, node)
    for _, child in pairs(type(node.children) == "table" and node.children or {}) do
        if type(child) == "table" and child._kind == "Event" and out:is_built_in(child) then
            return true
        end
    end
    return false
end

-- It ends by clearing its events, unless it stays READY.
function events.write_parent(out, node, slot)
    local mark, is_told, is_stepped = out:mark(), out.tells_ready, out.parallels_above == 0
    out.tells_ready = true
    local source, may_be_ready = out:capture(out.write, node, slot)
    local _, list = out:since(mark)
    local forget = events.forget(list, node)
    local runs_others = #out:children(node) > 1 and not out:is(node, "Priority") and not out:is(node, "Parallel")
    if is_stepped and runs_others then
        source = "race {\n" .. source .. "\nloop {\n" .. forget .. "}\n}"
    end
    local ending = forget .. set_each(list, "deaf", true, node)
    if may_be_ready then
        ending = "if(not lua_ready) {\n" .. ending .. "}\n" .. (is_told and "" or "set lua_ready = false\n")
    end
    out:put("try {\n" .. source .. "\n} finally {\n" .. ending .. "}")
    return may_be_ready
end

-- A test that tells the running nodes among those that they are interrupted, and is false.
function events.interruption(out, customs, reason)
    return customs[1] and out:call("lua_test", function() custom.interrupt(customs, reason) end)
end

-- Its child is stopped and entered afresh when the event comes again.
local EVENT = [[
if($heard) $label {
var $succeeded = false
until_success(per_step: 1) {
set $heard = false
$reset while(not $heard$or_interruption) {
force_success {
$child
set $succeeded = true
}
}
}
$afterwards check($succeeded)
} else { $ready }]]

function events.write(node, out, name)
    local parent = out.parent
    local is_stepped = out.parallels_above == (parent and out:is(parent, "Parallel") and 1 or 0)
    local event = {
        name = name, node = node, parent = parent, periods = out.periods_above,
        heard = out:variable("heard", "bool"), deaf = not is_stepped and out:variable("deaf", "bool"),
    }
    out.events[#out.events + 1] = event
    out:put("# hears " .. name)
    out:note("listens", out:slot(node))
    local label, mark, child = out:row(node.name), out:mark(), out:children(node)[1]
    local source, may_be_ready = "failure", false
    if child then
        source, may_be_ready = out:child_text(child, true)
    end
    local customs, inner = out:since(mark)
    local interruption, afterwards = events.interruption(out, customs, "event"), ""
    local is_in_priority = parent and out:is(parent, "Priority")
    if may_be_ready and parent and not (is_in_priority and is_stepped) then
        afterwards = ("set %s = lua_ready\n"):format(event.heard)
    end
    if is_in_priority and event.deaf then
        afterwards = afterwards .. ("set %s = not lua_ready\n"):format(event.deaf)
    end
    if may_be_ready and not out.tells_ready then
        afterwards = afterwards .. "set lua_ready = false\n"
    end
    out:put(text.fill(EVENT, {
        heard = event.heard, label = label, succeeded = out:local_name("succeeded"),
        reset = events.reset(inner), or_interruption = interruption and " or " .. interruption or "", child = source,
        afterwards = afterwards, ready = out:ready(),
    }))
    return true
end

return events
