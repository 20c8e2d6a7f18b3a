-- A PriorityNode with several EventNodes. While one of them runs, another takes over if its `priority`
-- is as high, wherever it stands. So the order of the children changes, which makes it a `utility`.
local require = ...
local core = require "bramble.core"

-- The test of whether an event's branch has been running since an earlier step. Events of one frame
-- do not take over from one another.
local function mark_run(out, node)
    local name, entered_at = "lua_running_" .. #out.variables, nil
    out.variables[#out.variables + 1] = ("var %s: bool\n"):format(name)
    local note_entry = out:call("lua_do", function() entered_at = core.leaf_time() end)
    out.marks[node] = {
        before = ("try {\nset %s = true\n%s"):format(name, note_entry),
        after = ("} finally { set %s = false }"):format(name),
    }
    return name .. " and " .. out:call("lua_test", function() return core.leaf_time() ~= entered_at end)
end

-- Scores fall with the place, and leave room between. This is an event's while another's branch runs.
local function score_beside(children, place, running)
    local gap = #children
    if (children[place].priority or 0) < (children[running].priority or 0) then
        return -(gap + place) * gap
    end
    return place > running and -running * gap + place - running or -place * gap
end

return function(self, out, period, children, events)
    local is_running = {}
    for _, place in ipairs(events) do
        is_running[place] = mark_run(out, children[place])
    end
    out:open("utility(period: " .. period .. ")", self.name)
    for place, child in ipairs(children) do
        local score = tostring(-place * #children)
        for _, other in ipairs(is_running[place] and events or {}) do
            local beside = score_beside(children, place, other)
            if beside ~= -place * #children then
                score = ("if(%s, %d, %s)"):format(is_running[other], beside, score)
            end
        end
        out:put("score(" .. score .. ") {")
        out:node(child)
        out:put("}")
    end
    out:close()
end
