-- From a tree of nodes to a mind, sharing one program among all the trees of a shape.
local require = ...
local core = require "bramble.core"
local roster = require "bramble.roster"
local text = require "bramble.brains.text"
local write = require "bramble.brains.writer"

local shapes = {}

-- src/brain_leaves.c binds these.
local DECLARATIONS = [[
import "creatures"
condition lua_test(slot: int)
condition lua_settled(slot: int)
action lua_was_sound
action lua_try(slot: int)
action lua_do(slot: int)
query lua_number(slot: int): float
query lua_seconds(slot: int): duration
query lua_entity(slot: int): entity
task lua_leaf(slot: int)
composite lua_branch(slot: int)
composite lua_asking_branch(slot: int)
]]

-- As in src/body_hooks.c.
local hook_kinds, HOOK_KINDS = { home = 0, deed = 1, filter = 2, lines = 3 }, 4

-- By text. Each world that runs a template has a shape, which holds it. The program is not kept here,
-- because Lua 5.1 can hand a finalized userdata back through a weak table.
local templates = setmetatable({}, { __mode = "v" })
local plain_event_names = {}

-- Words that the writer uses, and that an event of the same name would hide.
local USED = "try { check(sustained(true, 1s)) } finally { check(if(true, 1, 2) == 1) }"

-- An event keeps its own name if the language allows, so that a C game can post it.
function shapes.event_name(event)
    if plain_event_names[event] == nil then
        plain_event_names[event] = event:match("^[A-Za-z_][0-9A-Za-z_]*$") ~= nil and not event:match("^lua_")
            and core.compile(("%sevent %s\ntree lua_ { on(%s) { %s } }"):format(DECLARATIONS, event, event, USED), "")
            ~= nil
    end
    return plain_event_names[event] and event or "lua_event_" .. text.name(event)
end

local function make_template(root, inst)
    local writer = write(root, inst, true)
    -- A save finds its tree by this name, which a parent's CanStart must not change.
    local name = "lua_" .. text.digest((writer.text:gsub("lua_asking_branch%(", "lua_branch(")))
    local source, declared = { DECLARATIONS, table.concat(writer.variables) }, {}
    local head, distinct_events = {}, {}
    for _, event in ipairs(writer.events) do
        if not declared[event] then
            -- An EventNode notes only that its event has come, not how often.
            declared[event], source[#source + 1] = true, "event " .. event .. " merge\n"
            distinct_events[#distinct_events + 1] = event
            local slot = writer.arrivals[event]
            head[#head + 1] = slot and ("always on(%s) { lua_do(%d) }\n"):format(event, slot)
        end
    end
    source[#source + 1] = ("tree %s {\n"):format(name) .. table.concat(head) .. writer.text .. "\n}\n"
    return {
        name = name, source = table.concat(source), rows = writer.rows, behaviour = writer.behaviour,
        noscatter = root.noscatter, stops = writer.stops, listens = writer.listens, events = writer.events,
        distinct_events = distinct_events,
    }
end

-- Returns a mind that is in no world yet.
function shapes.make_mind(root, inst)
    local writer = write(root, inst)
    local template = templates[writer.text] or make_template(root, inst)
    templates[writer.text] = template
    local mind = core.new_array(writer.last_slot)
    mind[1], mind[2], mind[roster.SHAPE], mind[roster.BRAIN] = 0, 0, { template = template }, false
    for slot = roster.BRAIN + 1, writer.last_slot do
        mind[slot] = writer.slots[slot] or false
    end
    writer.home.mind = mind
    return mind
end

-- The labelled nodes of the tree are the template's rows, in order.
function shapes.load(world, template)
    if world._shapes[template] then
        return world._shapes[template]
    end
    if template.behaviour and not world._has_body then
        core.fail(template.behaviour .. " needs a world with a body: brains.use(bramble.world { body = ... })")
    end
    local link, program, problems = world._link, core.compile(template.source, template.name)
    if not program then
        core.fail("the tree cannot be compiled\n" .. problems)
    end
    local shape = { [0] = (link:load(program)), world = world, template = template, nodes = {} }
    for node = 0, math.huge do
        local kind, label = link:describe_node(shape[0], node)
        if not kind then
            break
        end
        shape[node + 1] = 0
        if label ~= "" then
            shape.nodes[#shape.nodes + 1] = node
            local row = template.rows[#shape.nodes]
            shape[node + 1] = row.hook and row.hook_slot * HOOK_KINDS + hook_kinds[row.hook] or 0
        end
    end
    world._shapes[template] = shape
    return shape
end

return shapes
