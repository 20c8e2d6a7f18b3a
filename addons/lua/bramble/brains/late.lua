-- Built-in nodes that a script visits itself, having built them after its brain started. They are in
-- no tree that the engine has, so each runs as the only brain of a small world, which its Visit steps.
local require = ...
local core = require "bramble.core"
local custom = require "bramble.brains.custom"
local brains = require "bramble.brains.brain"
local roster = require "bramble.roster"
local status = require "bramble.status"
local worlds = require "bramble.world"

-- A node that has ended keeps its world, and so its timers, until this many others have ended.
local MOST_RESTING = 64

local function stop_resting(world, brain)
    local resting = world._resting
    for place = #resting, 1, -1 do
        if resting[place] == brain then
            table.remove(resting, place)
            return
        end
    end
end

local function find_world(outer, now)
    local oldest = #outer._resting >= MOST_RESTING and table.remove(outer._resting, 1)
    if oldest then
        oldest:Stop()
        oldest.owner._late[oldest] = nil
    end
    if oldest and oldest.world:now() <= now then
        return oldest.world
    end
    -- Lua cannot see how much memory such a world takes.
    collectgarbage("step", 64)
    return worlds.within(outer)
end

-- A rollback or a load can turn the clock back, which a world's cannot be.
local function brain_of(node, outer, owner, now)
    local brain = node._brain
    if not brain then
        brain = brains.Brain(owner[roster.BRAIN].inst)
        brain.bt = brains.BT(brain.inst, node)
        node._brain = brain
    elseif brain._instance and brain.owner == owner and brain.world:now() <= now then
        return brain
    end
    brain:Stop()
    stop_resting(outer, brain)
    brain.world, brain.outer, brain.owner, brain.is_resting = find_world(outer, now), outer, owner, false
    brain:Start(brain.world)
    owner._late = owner._late or {}
    owner._late[brain] = true
    return brain
end

local function set_resting(brain, is_resting)
    if is_resting and not brain.is_resting then
        table.insert(brain.outer._resting, brain)
    elseif brain.is_resting and not is_resting then
        stop_resting(brain.outer, brain)
    end
    brain.is_resting = is_resting
end

local late = {}

function late.visit(node)
    local outer, index, generation = core.leaf_agent()
    local owner = outer and roster.instance(outer, index, generation)
    if not owner then
        core.fail("a built-in node can be visited only from inside a running brain")
    end
    local now = core.leaf_time()
    local brain = brain_of(node, outer, owner, now)
    set_resting(brain, false)
    brain.world:step(now)
    node.status = brain._instance and brain:GetAgent():status() or status.FAILED
    set_resting(brain, node.status ~= status.RUNNING)
end

function late.interrupt(node)
    local brain = node._brain
    if brain._instance and not brain.is_resting then
        brain.bt:Reset()
        roster.flush(brain.world)
        set_resting(brain, true)
    end
end

function late.pause(node, is_paused)
    local brain = node._brain
    if brain.paused ~= is_paused then
        (is_paused and brain.Pause or brain.Resume)(brain)
    end
end

custom.late = late
return late
