-- The built-in nodes. Each only remembers its arguments; _write says what it is in a brain's terms.
local require = ...
local Class = require "bramble.brains.class"
local core = require "bramble.core"
local custom = require "bramble.brains.custom"
local expect = require "bramble.expect"
local shapes = require "bramble.brains.shape"
local status = require "bramble.status"
local text = require "bramble.brains.text"
local built_in = require "bramble.brains.built_in"
local write_rival_events = require "bramble.brains.rival_events"

local BehaviourNode, define, number = custom.BehaviourNode, built_in.define, built_in.number

local nodes = { BehaviourNode = BehaviourNode }

nodes.DecoratorNode = Class(BehaviourNode, function(self, name, child)
    BehaviourNode._ctor(self, name or "Decorator", { child })
end)

-- Leaves.

local function define_leaf(default_name, field, write)
    return define(function(self, fn, name)
        self.name, self[field] = name or default_name, expect.type(fn, "function", default_name)
    end, write)
end

nodes.ConditionNode = define_leaf("Condition", "fn", function(self, out)
    out:leaf("check(" .. out:call("lua_test", self.fn) .. ")", self.name)
end)

-- Once it has held, it asks `continue` in place of `start` until that fails, even on a later entry.
local function remembering_test(node)
    return function()
        if node.running then
            node.running = node.continue()
        else
            node.running = node.start()
        end
        return node.running
    end
end

nodes.MultiConditionNode = define(function(self, start, continue, name)
    self.name = name or "Condition"
    self.start = expect.type(start, "function", "the condition to start")
    self.continue = expect.type(continue, "function", "the condition to go on")
end, function(self, out)
    out:leaf("check(" .. out:call("lua_test", remembering_test(self)) .. ")", self.name)
end)

nodes.ConditionWaitNode = define_leaf("Wait", "fn", function(self, out)
    out:put("sequence {")
    out:leaf("wait_until(" .. out:call("lua_settled", self.fn) .. ")", self.name)
    out:put("lua_was_sound\n}")
end)

nodes.ActionNode = define_leaf("ActionNode", "action", function(self, out)
    out:leaf(out:call("lua_do", self.action), self.name)
end)

nodes.WaitNode = define(function(self, time)
    self.name, self.wait_time = "Wait", built_in.amount(time, "WaitNode's time")
end, function(self, out)
    local time = out:argument("lua_seconds", self.wait_time, number)
    out:after_arguments(function() out:leaf("wait(" .. time .. ")", self.name) end)
end)

-- Composites.

-- `if_empty` is the leaf that stands for one with no children.
local function write_composite(self, out, head, if_empty, children)
    children = children or out:children(self)
    if #children == 0 then
        out:leaf(if_empty, self.name)
    else
        out:block(head, self.name, children)
    end
end

local function define_composite(name, head, if_empty)
    return define(function(self, children)
        self.name, self.children = name, expect.type(children, "table", name .. "Node's children")
    end, function(self, out)
        write_composite(self, out, head, if_empty)
    end)
end

nodes.SequenceNode = define_composite("Sequence", "sequence", "success")
nodes.SelectorNode = define_composite("Selector", "selector", "failure")
nodes.RandomNode = define_composite("Random", "random_selector", "failure")

local function is_a(out, node, class)
    return out:is_built_in(node) and node._write == class._write
end

nodes.PriorityNode = define(function(self, children, period, noscatter)
    self.name, self.children = "Priority", expect.type(children, "table", "PriorityNode's children")
    self.period, self.noscatter = expect.type(period or 1, "number", "PriorityNode's period"), noscatter
end, function(self, out)
    local period, children, events = text.period(self.period or 0), out:children(self), {}
    for place, child in ipairs(children) do
        events[#events + 1] = is_a(out, child, nodes.EventNode) and place or nil
    end
    if #events > 1 then
        return write_rival_events(self, out, period, children, events)
    end
    write_composite(self, out, "priority(period: " .. period .. ")", "failure", children)
end)

-- In the game some nodes can end a visit still READY, and a parent goes on to its next child. This
-- is the result that has the same effect there, or nil if the parent has no next child.
local function passing_result(out)
    local write = out.parent and out:is_built_in(out.parent) and out.parent._write
    if write == nodes.SequenceNode._write or write == nodes.LoopNode._write or write == nodes.ParallelNode._write then
        return "success"
    end
    return (write == nodes.SelectorNode._write or write == nodes.PriorityNode._write) and "failure" or nil
end

-- An endless loop whose first pass takes no time is still READY.
local function write_endless_loop(self, out, children, result)
    local entered_at, is_ready
    out:put("selector {\nsequence {\n" .. out:call("lua_do", function()
        entered_at, is_ready = core.leaf_time(), false
    end))
    out:open("loop", self.name)
    for _, child in ipairs(children) do
        out:node(child)
    end
    out:put(out:call("lua_try", function()
        is_ready = core.leaf_time() == entered_at
        return not is_ready
    end))
    out:close()
    out:put("}")
    if result == "success" then
        out:put(out:call("lua_test", function() return is_ready end))
    end
    out:put("}")
end

nodes.LoopNode = define(function(self, children, maxreps)
    self.name, self.children = "Loop", expect.type(children, "table", "LoopNode's children")
    self.maxreps = maxreps and expect.type(maxreps, "number", "LoopNode's count")
end, function(self, out)
    local passes, children = self.maxreps or math.huge, out:children(self)
    if passes < 2 ^ 31 then
        write_composite(self, out, ("loop(times: %.0f)"):format(math.max(1, math.ceil(passes))), "success")
    elseif #children > 0 and passing_result(out) then
        write_endless_loop(self, out, children, passing_result(out))
    else
        write_composite(self, out, "loop", "idle")
    end
end)

-- The function by which a child keeps watch in a parallel; nil if it does not.
local function watch_of(out, node)
    if is_a(out, node, nodes.ConditionNode) then
        return node.fn
    elseif is_a(out, node, nodes.MultiConditionNode) then
        return remembering_test(node)
    elseif not out:is_built_in(node) and node._write == nodes.ConditionNode._write then
        return function()
            node:Reset()
            node:Visit()
            return node.status ~= status.FAILED
        end
    end
end

-- A condition in a parallel is asked on every step, which makes it a `while` around the rest. One
-- that follows another node is first asked in its place, as it may depend on what that node does.
local function write_parallel(self, out)
    local rest, guards = {}, {}
    for _, child in ipairs(out:children(self)) do
        local is_leading, watch = #rest == 0, watch_of(out, child)
        guards[#guards + 1] = watch and { child, is_leading, watch }
        if not (is_leading and watch) then
            rest[#rest + 1] = child
        end
    end
    if #rest == 0 then
        return write_composite(self, out, "sequence", "success")
    end
    for _, guard in ipairs(guards) do
        local node, is_leading = guard[1], guard[2]
        if is_leading and node.OnStop then
            out:note("stops", out:slot(node))
        end
        out:open("while(" .. out:call("lua_test", guard[3]) .. (is_leading and ")" or ", start: true)"), node.name)
    end
    if #rest == 1 and #guards > 0 then
        out:node(rest[1])
    else
        write_composite(self, out, "parallel", "success", rest)
    end
    for _ = 1, #guards do
        out:close()
    end
end

nodes.ParallelNode = define(function(self, children, name)
    self.name, self.children = name or "Parallel", expect.type(children, "table", "ParallelNode's children")
end, write_parallel)

nodes.ParallelNodeAny = define(function(self, children)
    nodes.ParallelNode._ctor(self, children, "Parallel(Any)")
end, function(self, out)
    write_composite(self, out, "race", "success")
end)

function nodes.WhileNode(condition, name, child)
    return nodes.ParallelNode { nodes.ConditionNode(condition, name), child }
end

function nodes.IfNode(condition, name, child)
    return nodes.SequenceNode { nodes.ConditionNode(condition, name), child }
end

function nodes.IfThenDoWhileNode(start, continue, name, child)
    return nodes.ParallelNode { nodes.MultiConditionNode(start, continue, name), child }
end

-- Decorators.

local function define_decorator(name, write)
    return define(function(self, child)
        self.name, self.children = name, built_in.only_child(child, name)
    end, write)
end

nodes.NotDecorator = define_decorator("Not", function(self, out)
    write_composite(self, out, "invert", "failure")
end)

nodes.FailIfSuccessDecorator = define_decorator("FailIfSuccess", function(self, out)
    write_composite(self, out, "force_failure", "failure")
end)

nodes.FailIfRunningDecorator = define_decorator("FailIfRunning", function(self, out)
    out:open("race", self.name)
    for _, child in ipairs(out:children(self)) do
        out:node(child)
    end
    out:put("failure")
    out:close()
end)

nodes.EventNode = define(function(self, inst, event, child, priority)
    self.name = "Event(" .. expect.type(event, "string", "EventNode's event") .. ")"
    self.inst, self.event, self.children = inst, event, built_in.only_child(child, "EventNode")
    self.priority = priority and expect.type(priority, "number", "EventNode's priority")
end, function(self, out)
    -- Another entity's event is not the creature's own of that name.
    local is_own = self.inst == out.inst or self.inst == nil
    local event = is_own and shapes.event_name(self.event) or "lua_other_" .. #out.events
    out.events[#out.events + 1] = event
    out:note("listens", out:slot(self))
    local is_passed_over = passing_result(out) == "success"
    if is_passed_over then
        out:put("invert {")
    end
    out:open("on(" .. event .. ")", self.name)
    if is_passed_over then
        out:put("invert {")
    end
    out:put(out.marks[self] and out.marks[self].before)
    local children = out:children(self)
    for _, child in ipairs(children) do
        out:node(child)
    end
    out:put(#children == 0 and "failure" or nil)
    out:put(out.marks[self] and out.marks[self].after)
    out:close()
    if is_passed_over then
        out:put("}\n}")
    end
end)

-- A time that is a function is drawn once for each latch, where a cooldown's is read at each try.
local function make_latch(inst, duration)
    local open_at = -math.huge
    return function()
        local _, now = core.leaf_time()
        if now < open_at then
            return false
        end
        open_at = now + number(duration(inst), "Latch", duration)
        return true
    end
end

nodes.LatchNode = define(function(self, inst, duration, child)
    self.name, self.inst, self.children = "Latch", inst, built_in.only_child(child, "LatchNode")
    self.latchduration = built_in.amount(duration, "LatchNode's time")
end, function(self, out)
    if type(self.latchduration) == "number" then
        local head = "cooldown(" .. out:call("lua_seconds", self.latchduration) .. ", from: start)"
        return write_composite(self, out, head, "failure")
    end
    out:put("sequence {\n" .. out:call("lua_try", make_latch(self.inst, self.latchduration)))
    write_composite(self, out, "sequence", "failure")
    out:put("}")
end)

nodes.MinPeriod = define(function(self, inst, period, is_immediate, child)
    self.name, self.inst, self.children = "MinPeriod", inst, built_in.only_child(child, "MinPeriod")
    self.minperiod, self.immediate = expect.type(period, "number", "MinPeriod's time"), is_immediate
end, function(self, out)
    local time = out:call("lua_seconds", self.minperiod)
    out:put(self.immediate and "sequence {" or "if(sustained(true, " .. time .. ")) {")
    write_composite(self, out, "cooldown(" .. time .. ")", "failure")
    out:put("}")
end)

return nodes
