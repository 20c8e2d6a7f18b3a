-- A task's state in a snapshot: which of it is an entity, and whether it can come back right.
local require = ...
local expect = require "bramble.expect"
local plain = require "bramble.plain"

local task_state = {}

-- Opens the text of a state whose task had said where its entities are.
local DECLARED = "d;"

-- Returns the mark for an entity; nil if it is none, or has no id that outlasts this process.
local function mark(entities, value)
    local is_object = expect.is_object(value)
    local id = value
    if is_object then
        id = entities.lasting_id(value)
    end
    if type(id) == "number" and id % 1 == 0 then
        return plain.entity(id, is_object)
    end
    return type(id) == "string" and id:match("^%d+$") and plain.entity(id, is_object) or nil
end

local function is_list(entities, value)
    if type(value) ~= "table" or getmetatable(value) or entities.is_entity(value) then
        return false
    end
    local count = 0
    for _ in next, value do
        count = count + 1
    end
    return count == #value
end

local function mark_field(entities, value)
    if not is_list(entities, value) then
        return mark(entities, value)
    end
    local marks = {}
    for place = 1, #value do
        marks[place] = mark(entities, value[place])
        if not marks[place] then
            return nil
        end
    end
    return marks
end

-- nil if the state cannot be written down.
function task_state.save(entities, task, state)
    if getmetatable(state) then
        return nil
    end
    local copy = {}
    for key, value in next, state do
        copy[key] = value
    end
    for _, name in ipairs(task.entities or {}) do
        if copy[name] then
            copy[name] = mark_field(entities, copy[name])
            if not copy[name] then
                return nil
            end
        end
    end
    local text = plain.encode(copy, entities.is_entity)
    return text and (task.entities and DECLARED or "") .. text
end

-- `found` has today's {id, object} for each of plain.entity_ids(text). Returns nil if the state might
-- come back wrong: an entity is gone, or a number that nothing has declared may be a saved id.
function task_state.load(task, text, found, may_remap)
    local was_declared = text:sub(1, #DECLARED) == DECLARED
    local has_none = task.entities and #task.entities == 0
    if may_remap and not was_declared and not has_none and plain.may_hold_id(text) then
        return nil
    end
    local taken, is_whole = 0, true
    local state = plain.decode(was_declared and text:sub(#DECLARED + 1) or text, function(is_object)
        taken = taken + 1
        local id, object = found[taken].id, found[taken].object
        local has_object = expect.is_object(object)
        is_whole = is_whole and (has_object or not is_object and id ~= 0)
        return is_object and has_object and object or id
    end)
    return is_whole and state or nil
end

return task_state
