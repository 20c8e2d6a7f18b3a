-- Saving, restoring and reloading; src/snapshot.c is the other half.
local require = ...
local entities = require "bramble.entities"
local expect = require "bramble.expect"
local idle_shapes = require "bramble.brains.idle_shapes"
local roster = require "bramble.roster"

local saving = {}

-- In place of the engine's words, which are about a C function.
local NOT_CARRIED = "it is a coroutine or a custom node, or its state holds what is not plain data, "
    .. "what may be an entity that `entities` does not declare, or an entity that is gone"

local function id_at(world, index, generation)
    local instance, agent = roster.instance(world, index, generation), world._agents[index + 1]
    local inst = instance and instance[roster.BRAIN].inst
    return agent and agent[1] == generation and agent.id or tonumber(expect.field(inst, "GUID")) or 0
end

-- An agent is known again by its id or, with none, by its handle.
local function key_of(id, index, generation)
    return id ~= 0 and id or index .. ":" .. generation
end

-- Hands the objects of an agent before the restore to the one that takes its place.
local function hand_over(world, index, generation, id)
    local job, key = world._transfer, key_of(id, index, generation)
    world._deeds[index + 1] = nil -- They were chosen in the play that is abandoned.
    for _, side in ipairs(job.sides) do
        local entry = side.by_key[key]
        side.by_key[key], side.list[index + 1] = nil, false
        if entry then
            if side.list[entry[2] + 1] == entry then
                side.list[entry[2] + 1] = false
            end
            entry[1], entry[2], side.left[entry] = generation, index, nil
            roster.put(world, side.list, entry)
        end
    end
    if id ~= 0 and not roster.instance(world, index, generation) then
        roster.agent(world, index, generation).id = id
    end
end

local function deliver_reset(world, reset)
    world.on_reset(reset)
end

-- Puts the agent's object in the place of its handle, which cannot be done while the engine reports.
local function name_agent(world, reset)
    local handle = reset.agent
    reset.agent = handle and world._link:is_alive(handle) and roster.agent(world, handle[2], handle[1]) or nil
end

function saving.add_handlers(world, handlers)
    function handlers.identify(index, generation)
        return true, id_at(world, index, generation)
    end

    function handlers.restored(index, generation, id)
        hand_over(world, index, generation, tonumber(id))
    end

    function handlers.reset(index, generation, what, why)
        why = why:find("transfer hook", 1, true) and NOT_CARRIED or why
        local reset = { what = what, why = why, agent = generation ~= 0 and { generation, index } or nil }
        if world._transfer then
            table.insert(world._transfer.resets, reset)
        else
            roster.enqueue(world, name_agent, reset)
            roster.enqueue(world, deliver_reset, reset)
        end
    end

    function handlers.remap(_, _, id)
        local remap = world._transfer.remap
        if entities.is_made_id(id) then
            return handlers.reset(0, 0, "an entity", "it was a table with no GUID")
        elseif remap then
            return true, remap(id)
        end
        return true, id
    end
end

local function transfer(world, job, method, ...)
    local link = world._link
    if link:is_busy() then
        link[method](link, ...) -- Raises the refusal.
    end
    job.resets = {}
    world._transfer = job
    local ok, problem = pcall(link[method], link, ...)
    world._transfer = nil
    if not ok then
        error(problem, 0)
    end
    return job.resets
end

local function finish(world, resets)
    for _, reset in ipairs(resets) do
        name_agent(world, reset)
        roster.enqueue(world, deliver_reset, reset)
    end
    roster.flush(world)
    return resets
end

function saving.save(world)
    local bytes = world._link:save()
    roster.flush(world)
    return bytes
end

function saving.reload(world, old_program, new_program)
    return finish(world, transfer(world, {}, "reload", old_program, new_program))
end

local function index_by_key(world, list)
    local side = { list = list, by_key = {}, left = {} }
    for place = 1, world._top do
        local entry = list[place]
        if entry then
            side.by_key[key_of(id_at(world, entry[2], entry[1]), entry[2], entry[1])] = entry
            side.left[entry] = true
            side[#side + 1] = entry
        end
    end
    return side
end

-- The closures of a constructor-form brain are in no snapshot.
local function note_brainless(world, resets)
    local is_constructed = {}
    for _, shape in pairs(world._shapes) do
        is_constructed[shape[0]] = true
    end
    local link, agent = world._link, nil
    while next(is_constructed) do
        local index, generation = link:next_agent(agent)
        if not index then
            break
        end
        agent = { generation, index }
        if is_constructed[link:describe_agent(agent)] and not roster.instance(world, index, generation) then
            link:stop(agent)
            resets[#resets + 1] = { agent = agent, what = "its brain", why = "no started brain has its id and shape" }
        end
    end
end

function saving.restore(world, bytes, options)
    local remap = expect.options(options, { remap = "function" }).remap
    world._entities.look_up_again()
    idle_shapes.stand_in_for_missing(world, bytes)
    local agents, instances = index_by_key(world, world._agents), index_by_key(world, world._instances)
    local resets = transfer(world, { remap = remap, sides = { agents, instances } }, "restore", bytes)
    -- A snapshot brings old generations back, so a handle that is over could come to life again.
    for _, side in ipairs { agents, instances } do
        for entry in pairs(side.left) do
            entry[1] = 0
        end
    end
    for _, instance in ipairs(instances) do
        if instances.left[instance] or world._link:describe_agent(instance) ~= instance[roster.SHAPE][0] then
            instance.is_displaced = true
            roster.stop_brain(world, instance)
        end
    end
    roster.prune_all(world)
    note_brainless(world, resets)
    return finish(world, resets)
end

return saving
