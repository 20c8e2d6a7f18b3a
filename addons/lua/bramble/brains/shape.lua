-- From a tree of nodes to an instance, sharing one program among all the trees of a shape.
local require = ...
local core = require "bramble.core"
local events = require "bramble.brains.events"
local idle_shapes = require "bramble.brains.idle_shapes"
local roster = require "bramble.roster"
local saved_name = require "bramble.brains.saved_name"
local text = require "bramble.brains.text"
local write = require "bramble.brains.writer"

local shapes = {}

local BEHAVIOURS = core.creatures .. [[

exclusive task lua_ram(target: entity, patience: duration, overshoot: float, length: float, attacks: int)
]]

-- src/brain_leaves.c binds these. In lua_think, the cooldown is what wakes a sleeping agent.
local DECLARATIONS = [[
var lua_ready: bool
condition lua_test(slot: int)
condition lua_settled(slot: int)
action lua_was_sound
action lua_try(slot: int)
action lua_do(slot: int)
query lua_number(slot: int): float
query lua_seconds(slot: int): duration
query lua_entity(slot: int): entity
task lua_leaf(slot: int)
exclusive task lua_asking_leaf(slot: int)
composite lua_branch(slot: int)
composite lua_asking_branch(slot: int)
action lua_forget_orders
condition lua_has_moved
condition lua_hush(always: bool)
action lua_end_hush
action lua_release_body
query lua_now: duration
action lua_renew(slot: int, scatters: bool, due: duration, rest: int, out next_due: duration, out next_rest: int)
tree lua_think(slot: int, scatters: bool, out due: duration, out rest: int, out thinks: bool, out has_thought: bool) {
  set thinks = false
  force_success {
    selector {
      cooldown(due - lua_now, from: end) { lua_renew(slot, scatters and not has_thought, due, rest, due, rest) }
      if(due == 0s) { lua_renew(slot, scatters and not has_thought, due, rest, due, rest) }
    }
    set thinks = true
    set has_thought = true
  }
}
]]

-- As in src/body_hooks.c.
local hook_kinds, HOOK_KINDS = { home = 0, deed = 1, filter = 2, lines = 3, avoid = 4 }, 5

-- By text. Each world that runs a template has a shape, which holds it. The program is not kept here,
-- because Lua 5.1 can hand a finalized userdata back through a weak table.
local templates = setmetatable({}, { __mode = "v" })
local plain_event_names = {}

-- Words that the writer uses, and that an event of the same name would hide.
local USED = "try { claim(lua_entity(1)) { check(sustained(true, 1s)) } } "
    .. "finally { check(if(true, 1, random(1, 2)) == 1) }"

-- An event keeps its own name if the language allows, so that a C game can post it.
function shapes.event_name(event)
    if plain_event_names[event] == nil then
        plain_event_names[event] = event:match("^[A-Za-z_][0-9A-Za-z_]*$") ~= nil and not event:match("^lua_")
            and core.compile(("%s%sevent %s\ntree lua_ { always on(%s) { success }; %s }")
                :format(BEHAVIOURS, DECLARATIONS, event, event, USED), "") ~= nil
    end
    return plain_event_names[event] and event or "lua_event_" .. text.name(event)
end

local function write_head(writer)
    local declarations, blocks, is_declared = {}, {}, {}
    for order, event in ipairs(writer.events) do
        if not is_declared[event.name] then
            -- An EventNode notes only that its event has come, not how often.
            is_declared[event.name], declarations[#declarations + 1] = true, "event " .. event.name .. " merge\n"
        end
        blocks[order] = events.arrival(event)
    end
    -- Such a beat comes only when the brain is told to think again.
    if writer.periods[1] then
        blocks[#blocks + 1] = ("always every(500000000h) {\nset %s = 0s\n}\n")
            :format(table.concat(writer.periods, " = 0s\nset "))
    end
    return table.concat(writer.variables) .. table.concat(declarations), table.concat(blocks)
end

local function make_template(root, inst)
    local name, writer = saved_name(root, inst), write(root, inst, true)
    local declarations, blocks = write_head(writer)
    local names = {}
    for order, event in ipairs(writer.events) do
        names[order] = event.name
    end
    return {
        name = name, rows = writer.rows, behaviour = writer.behaviour, stops = writer.stops,
        listens = writer.listens, events = names, variables = declarations, is_resting = writer.is_resting,
        source = declarations .. "tree " .. name .. " {\n" .. blocks .. writer.text .. "\n}\n",
    }
end

-- Returns an instance that is in no world yet.
function shapes.make_instance(root, inst)
    local writer = write(root, inst)
    local template = templates[writer.text]
    if not template then
        template = make_template(root, inst)
        -- That has left marks of its own on the nodes.
        writer = write(root, inst)
        templates[writer.text] = template
    end
    local instance = core.new_array(writer.last_slot)
    instance[1], instance[2], instance[roster.SHAPE], instance[roster.BRAIN] = 0, 0, { template = template }, false
    for slot = roster.BRAIN + 1, writer.last_slot do
        instance[slot] = writer.slots[slot] or false
    end
    writer.home.instance = instance
    return instance
end

local function compile(template)
    local source = (template.behaviour and BEHAVIOURS or "") .. DECLARATIONS .. template.source
    -- Shapes can have one name, and a save then tells them apart by that of their file.
    local program, problems = core.compile(source, "lua_" .. text.digest(template.source))
    return program or core.fail("the tree cannot be compiled\n" .. problems)
end

-- The labelled nodes of the tree are the template's rows, in order.
local function load(world, template)
    local link, program = world._link, compile(template)
    idle_shapes.make_room(world)
    local shape = { [0] = (link:load(program)), world = world, template = template, nodes = {}, users = 0 }
    for node = 0, math.huge do
        local label = link:get_label(shape[0], node)
        if not label then
            break
        end
        shape[node + 1] = 0
        if label ~= "" then
            shape.nodes[#shape.nodes + 1] = node
            local row = template.rows[#shape.nodes]
            shape[node + 1] = row.hook and row.hook_slot * HOOK_KINDS + hook_kinds[row.hook] or 0
            shape[-(node + 1)] = row.avoid_slot and row.avoid_slot * HOOK_KINDS + hook_kinds.avoid
        end
    end
    world._shapes[template] = shape
    idle_shapes.add(world, shape)
    return shape
end

function shapes.load(world, template)
    if template.behaviour and not world._has_body then
        core.fail(template.behaviour .. " needs a world with a body: brains.use(bramble.world { body = ... })")
    end
    return world._shapes[template] or load(world, template)
end

return shapes
