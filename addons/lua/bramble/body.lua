-- A body written in Lua; src/body_lua.c is the other half.
local require = ...
local expect = require "bramble.expect"
local roster = require "bramble.roster"
local status = require "bramble.status"
local fail = require("bramble.core").fail

local bodies = {}

local required = { "pose", "move", "stop" }
local optional = {
    "locate", "find", "home", "can_walk", "in_sight", "waypoint", "choose", "move_until", "face", "act",
    "resume_deed", "say",
}

function bodies.check(body)
    for _, name in ipairs(required) do
        expect.type(body[name], "function", "the body's " .. name)
    end
    for _, name in ipairs(optional) do
        expect.type(body[name] or fail, "function", "the body's " .. name)
    end
    if body.find and not body.locate then
        fail("a body with `find` needs `locate`")
    end
end

-- A deed is {action, target, position, reach}, or a table like that game's BufferedAction.
function bodies.answer_deed(world, index, node, deed)
    if not deed then
        return false
    end
    expect.type(deed, "table", "a deed")
    local action, reach = deed.action, deed.reach or deed.distance
    if type(action) == "table" then
        action, reach = action.id, reach or action.distance
    end
    local position = deed.position
    if not position and deed.pos then
        position = deed.GetActionPoint and deed:GetActionPoint() or deed.pos
    end
    if world._body then
        world._deeds[index + 1] = world._deeds[index + 1] or {}
        world._deeds[index + 1][node] = deed
    end
    return true, action, deed.target, position, reach
end

local function coordinates(point)
    return point.x or point[1], point.z or point[3]
end

local function is_closer(a, b)
    return a.distance < b.distance or (a.distance == b.distance and a.order < b.order)
end

local function add_search_handlers(world, handlers, body)
    local found, taken = {}, 0

    function handlers.body_find(index, generation, tags, center, range)
        local creature, candidates = roster.creature(world, index, generation), {}
        for order, entity in ipairs(body.find(creature, tags, center, range) or {}) do
            local position = entity ~= creature and body.locate(creature, entity)
            if position then
                local x, z = coordinates(position)
                local distance = (x - center.x) ^ 2 + (z - center.z) ^ 2
                if distance <= range * range then
                    candidates[#candidates + 1] = { entity, position, distance = distance, order = order }
                end
            end
        end
        table.sort(candidates, is_closer)
        found, taken = candidates, 0
        return true
    end

    function handlers.body_next_found()
        taken = taken + 1
        local candidate = found[taken]
        return candidate, candidate and candidate[1], candidate and candidate[2]
    end
end

local function add_body_handlers(world, handlers, body)
    local function call(name, index, generation, ...)
        return body[name](roster.creature(world, index, generation), ...)
    end

    local function present(first, ...)
        return first, first, ...
    end

    for _, name in ipairs { "can_walk", "in_sight", "stop", "face", "say" } do
        handlers["body_" .. name] = function(...) return call(name, ...) end
    end
    for _, name in ipairs { "home", "waypoint" } do
        handlers["body_" .. name] = function(...) return present(call(name, ...)) end
    end

    function handlers.body_locate(index, generation, entity)
        return present(entity and call("locate", index, generation, entity))
    end

    function handlers.body_pose(...)
        local position, facing = call("pose", ...)
        return true, position or error("the body's pose gave no position", 0), facing
    end

    for _, name in ipairs { "move", "move_until" } do
        handlers["body_" .. name] = function(...)
            return true, call(name, ...) or error(("the body's %s must return the speed"):format(name), 0)
        end
    end

    function handlers.body_choose(index, generation, node, ...)
        return bodies.answer_deed(world, index, node, call("choose", index, generation, ...))
    end

    local function deed_and_ticket(index, generation, node, action, target, position, is_awaited, serial)
        local chosen = world._deeds[index + 1]
        local deed = { action = action, target = target, position = position, source = chosen and chosen[node] }
        return deed, is_awaited and roster.ticket(world, index, generation, serial % 4294967296) or nil
    end

    function handlers.body_act(index, generation, ...)
        local result = call("act", index, generation, deed_and_ticket(index, generation, ...))
        return true, status.code_of(result, true, "the body's act")
    end

    function handlers.body_resume_deed(index, generation, ...)
        local deed, ticket = deed_and_ticket(index, generation, ...)
        if not body.resume_deed then
            return handlers.reset(index, generation, "the deed " .. deed.action,
                "the body has no resume_deed, so it is begun again")
        end
        return call("resume_deed", index, generation, deed, ticket), status.codes.RUNNING
    end

    add_search_handlers(world, handlers, body)
end

function bodies.add_handlers(world, handlers)
    if world._body then
        add_body_handlers(world, handlers, world._body)
    end
end

return bodies
