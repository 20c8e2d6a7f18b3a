-- BehaviourNode, and how the engine runs a subclass that has a Visit of its own.
-- src/brain_leaves.c is the other half.
local require = ...
local Class = require "bramble.brains.class"
local core = require "bramble.core"
local roster = require "bramble.roster"
local status = require "bramble.status"

local READY, RUNNING, codes = status.READY, status.RUNNING, status.codes
local READY_CODE, RUNNING_CODE, FAILED_CODE = codes.READY, codes.RUNNING, codes.FAILED
local TELL_OF_PAUSE, VISIT_AGAIN, VISIT_FIRST, FIRST_INTERRUPTION = -4, -2, -1, 2

local NONE = {}

local custom = {}

-- A crowd has thousands of each node, so the class holds whatever its instances agree on.
local BehaviourNode = Class(function(self, name, children)
    local class = getmetatable(self)
    name = name or ""
    if rawget(class, "_named") ~= class then
        class._named, class.name = class, name
    elseif class.name ~= name then
        self.name = name
    end
    if children then
        self.children = children
    end
end)
BehaviourNode.status = READY
custom.BehaviourNode = BehaviourNode

local sleeper, sleep_time

-- The custom node whose Visit is under way. It answers for the late nodes that it visits: see late.lua.
local visitor

function BehaviourNode:Sleep(seconds)
    sleeper, sleep_time = self, seconds + 0
end

function BehaviourNode:Visit()
    self.status = status.FAILED
end

function BehaviourNode:Reset()
    if self.status ~= READY then
        self.status = READY
    end
    if self._brain then
        custom.late.interrupt(self)
    end
end

function BehaviourNode.DBString()
    return ""
end

-- The node with children whose Visit is under way.
local parent

-- The Visit of a built-in node, and of any child of a custom one. It waits for the engine.
local function take_turn(child)
    local run = parent and parent._run
    if run and run.coroutine == coroutine.running() then
        for place, sibling in ipairs(run.children) do
            if sibling == child then
                child.status = coroutine.yield(take_turn, place)
                return
            end
        end
    end
    if child._own_visit then
        core.fail("the engine runs this node: only the Visit of its parent can visit it")
    end
    local host = visitor
    if host then
        host._visited = host._visited or setmetatable({}, { __mode = "k" })
        host._visited[child] = true
    end
    local host_sleeps, host_sleep_time = sleeper, sleep_time
    custom.late.visit(child)
    visitor, sleeper, sleep_time = host, host_sleeps, host_sleep_time
end
custom.take_turn = take_turn

function custom.visit_of(node)
    local visit = node.Visit
    return visit == take_turn and node._own_visit or visit
end

function custom.adopt(child)
    if child.Visit ~= take_turn then
        child._own_visit, child.Visit = child.Visit, take_turn
    end
end

-- A node that leaves itself READY has done nothing, which is a failure.
local visit_codes = { READY = FAILED_CODE, RUNNING = RUNNING_CODE, SUCCESS = codes.SUCCESS, FAILED = FAILED_CODE }

local function bad_status(node)
    error(("%s set its status to %s, which is none of SUCCESS, FAILED and RUNNING")
        :format(tostring(node.name), tostring(node.status)), 0)
end

local function reset_visited(node)
    for visited in pairs(node._visited) do
        visited:Reset()
    end
end

local function stop(node, reason, is_discarded)
    if node._visited then
        reset_visited(node)
    end
    if reason >= FIRST_INTERRUPTION and node.OnInterrupt then
        node:OnInterrupt(status.stop_reasons[reason], is_discarded)
    end
    node:Reset()
end

local function is_running(node)
    return node._run ~= nil or (not node._children and node.status == RUNNING)
end

-- Tells those of the nodes that are running that they are interrupted, ahead of the engine.
function custom.interrupt(nodes, reason)
    for _, node in ipairs(nodes) do
        if is_running(node) then
            node._run = nil
            stop(node, status.stop_codes[reason], false)
        end
    end
end

local function interrupt_rivals(node)
    for _, rivals in ipairs(node._rivals or NONE) do
        custom.interrupt(rivals, "preempted")
    end
end

local function visit_leaf(node, request, is_discarded)
    if request ~= VISIT_AGAIN then
        if request > VISIT_FIRST then
            local was_interrupted = request >= FIRST_INTERRUPTION and node.status == READY
            return not was_interrupted and stop(node, request, is_discarded)
        elseif request < VISIT_AGAIN then
            for visited in pairs(node._visited or NONE) do
                custom.late.pause(visited, request == TELL_OF_PAUSE)
            end
            return node.OnPause and node:OnPause(request == TELL_OF_PAUSE)
        end
        local before = node.status
        if node.CanStart and not node:CanStart() then
            return FAILED_CODE
        elseif before ~= READY then
            node.status = READY
        end
        if node.CanStart then
            interrupt_rivals(node)
            return READY_CODE
        end
        local code, sleep = visit_leaf(node, VISIT_AGAIN)
        if code == FAILED_CODE then
            if node._visited then
                reset_visited(node)
            end
            node:Reset()
            -- One node can stand in two places, and be running in the other.
            node.status = before == RUNNING and RUNNING or READY
        end
        return code, sleep
    end
    local visit = node.Visit
    if visit == take_turn then
        visit = node._own_visit
    end
    sleeper, visitor = nil, node
    visit(node)
    visitor = nil
    local code = visit_codes[node.status] or bad_status(node)
    if sleeper == node then
        sleeper = nil
        return code, sleep_time
    end
    return code
end

-- A node with children. Its Visit runs as a coroutine that waits at each child:Visit(). A child
-- that ends is answered at once; one that goes on running is answered as the next step begins.

-- Returns the place of the child that the Visit asks for, or nil when it is over.
local function resume(node, run, argument)
    local outer, visit = parent, run.coroutine
    parent, visitor = node, node
    local ok, signal, place = coroutine.resume(visit, argument)
    parent, sleeper, visitor = outer, nil, nil
    if not ok then
        error(core.traceback(signal, visit), 0)
    elseif coroutine.status(visit) == "dead" then
        run.coroutine = nil
        return nil
    elseif signal ~= take_turn then
        error(core.traceback("a Visit cannot yield", visit), 0)
    end
    return place
end

local function begin_visit(node, run)
    for place, child in ipairs(run.children) do
        if place ~= run.child and child.status ~= READY then
            child.status = READY
        end
    end
    run.coroutine = coroutine.create(custom.visit_of(node))
    return resume(node, run, node)
end

local function choose(node, result)
    local run, wanted = node._run, nil
    if result == READY_CODE then
        run = { children = node._children }
        node._run, node.status = run, READY
        wanted = begin_visit(node, run)
    elseif not run then
        return FAILED_CODE, 0
    elseif run.child then
        wanted = run.coroutine and run.child or begin_visit(node, run)
        if wanted == run.child then
            wanted = resume(node, run, status.names[result])
        end
    elseif run.is_due then
        wanted = begin_visit(node, run)
    end
    run.child, run.is_due = wanted, false
    if wanted then
        return RUNNING_CODE, wanted - 1
    end
    -- A node that runs with no child is given the extra last one, which marks time.
    return visit_codes[node.status] or bad_status(node), #run.children
end

local function update(node)
    local run = node._run
    if not run then
        return FAILED_CODE
    end
    run.is_due = true
    if not run.child then
        return RUNNING_CODE
    end
    local wanted = run.coroutine and resume(node, run, RUNNING)
    if not wanted and node.status == RUNNING then
        wanted = begin_visit(node, run)
    end
    if wanted and wanted ~= run.child then
        error(core.traceback(tostring(node.name) .. " visits one child while another is running; "
            .. "use a PriorityNode or a ParallelNode", run.coroutine), 0)
    end
    return wanted and RUNNING_CODE or visit_codes[node.status] or bad_status(node)
end

function custom.add_handlers(world, handlers)
    local function on_node(work)
        return function(index, generation, slot, ...)
            local instance = roster.instance(world, index, generation)
            if instance then
                return true, work(instance[slot], ...)
            end
        end
    end

    handlers.visit = visit_leaf
    handlers.branch_can_start = on_node(function(node)
        if not node:CanStart() then
            return FAILED_CODE
        end
        interrupt_rivals(node)
        return codes.SUCCESS
    end)
    handlers.branch_choose = on_node(choose)
    handlers.branch_update = on_node(update)
    handlers.branch_stop = on_node(function(node, ...)
        if node._run then
            node._run = nil
            stop(node, ...)
        end
    end)
end

return custom
