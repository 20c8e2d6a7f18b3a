-- What Lua keeps for each agent of a world, and the work that waits for a step to end.
--
-- An instance is one creature's copy of a constructor-form brain: {generation, index, shape, brain,
-- slots...}. An agent object starts {generation, index} too, which is how C reads a handle. Both
-- are kept under index + 1.
local require = ...
local core = require "bramble.core"

local roster = { SHAPE = 3, BRAIN = 4, Agent = {}, Ticket = {} }

-- How many places one call of sweep() looks at.
local SWEEP = 32

function roster.agent(world, index, generation)
    local agent = world._agents[index + 1]
    if not agent or agent[1] ~= generation then
        agent = setmetatable({ generation, index, world = world }, roster.Agent)
        roster.put(world, world._agents, agent)
    end
    return agent
end

function roster.instance(world, index, generation)
    local instance = world._instances[index + 1]
    return instance and instance[1] == generation and instance or nil
end

function roster.put(world, list, entry)
    list[entry[2] + 1] = entry
    world._top = math.max(world._top, entry[2] + 1)
end

-- What a body is told the creature is.
function roster.creature(world, index, generation)
    local instance = roster.instance(world, index, generation)
    if instance then
        return instance[roster.BRAIN].inst
    end
    local agent = roster.agent(world, index, generation)
    return agent.data or agent
end

function roster.ticket(world, index, generation, serial)
    return setmetatable({ generation, index, serial, world }, roster.Ticket)
end

function roster.enqueue(world, ...)
    local queue = world._queue
    queue[queue.last + 1] = { ... }
    queue.last = queue.last + 1
end

local function deliver_error(world, text, agent)
    if not world._link:report(text) then
        world.on_error(text, agent)
    end
end

function roster.report(world, text, agent)
    roster.enqueue(world, deliver_error, text, agent)
end

-- Calls a script's function, and reports an error in it.
function roster.guarded(world, fn, argument)
    local ok, problem = xpcall(function() fn(argument) end, core.traceback)
    if not ok then
        roster.report(world, problem)
    end
end

local ZEROS = { bool = false, int = 0, duration = 0 }

-- Before an agent that has the tree of a constructor-form brain is given another. What that tree kept
-- for itself would otherwise be carried over, or reported as lost.
function roster.clear_instance(world, agent)
    local link = world._link
    local tree = link:describe_agent(agent)
    for template, shape in pairs(world._shapes) do
        if shape[0] == tree and not link:is_busy() then
            link:restart(agent)
            for name, type in (template.variables or ""):gmatch("var (%S+): (%a+)") do
                link:set(agent, nil, name, ZEROS[type])
            end
        end
    end
end

-- Stops the brain that an instance belongs to, if it still does.
function roster.stop_brain(world, instance)
    local brain = instance[roster.BRAIN]
    if brain._instance == instance then
        roster.guarded(world, brain.Stop, brain)
    end
    if world._instances[instance[2] + 1] == instance then
        world._instances[instance[2] + 1] = false
    end
end

-- Lets go of whatever is kept at a place for an agent that is gone.
function roster.prune(world, place)
    local instance = world._instances[place]
    if instance and not world._link:is_alive(instance) then
        roster.stop_brain(world, instance)
    end
    local agent = world._agents[place]
    if agent and not world._link:is_alive(agent) then
        world._agents[place] = false
    end
    if not world._agents[place] and not world._instances[place] then
        world._deeds[place] = nil
    end
end

function roster.prune_all(world)
    for place = 1, world._top do
        roster.prune(world, place)
    end
end

-- A game removes agents unseen, so a few places are looked at after each of its steps.
function roster.sweep(world)
    for _ = 1, math.min(SWEEP, world._top) do
        world._swept = world._swept % world._top + 1
        roster.prune(world, world._swept)
    end
end

local function drain(world)
    local queue = world._queue
    -- The runs of a snapshot that was then refused.
    world._loaded = nil
    local lost, was_called_by_worker = world._link:take_lost_faults()
    if was_called_by_worker then
        roster.report(world, "Lua leaves failed because a worker thread called them; make the world without jobs")
    end
    if lost > 0 then
        roster.report(world, ("%d calls of Lua failed, for lack of memory or because worlds step "
            .. "one another more than 8 deep"):format(lost))
    end
    while queue.first <= queue.last do
        local job = queue[queue.first]
        queue[queue.first], queue.first = nil, queue.first + 1
        job[1](world, job[2], job[3])
    end
    queue.first, queue.last = 1, 0
end

-- Does the queued work, unless a leaf is running. An error raised by on_error reaches the caller,
-- and the rest waits for the next time.
function roster.flush(world)
    if world._is_flushing or world._link:is_busy() then
        return
    end
    world._is_flushing = true
    local ok, problem = pcall(drain, world)
    world._is_flushing = false
    if not ok then
        error(problem, 0)
    end
end

return roster
