-- Gives a behaviour the home, deed, filter or lines that its constructor was given.
-- src/body_hooks.c is the other half.
local require = ...
local bodies = require "bramble.body"
local core = require "bramble.core"
local roster = require "bramble.roster"

local hooks = {}

function hooks.add_handlers(world, handlers)
    -- A slot's value, or what its function gives for the creature.
    local function evaluate(index, slot)
        local instance = world._instances[index + 1]
        local value = instance[slot]
        if type(value) == "function" then
            return (value(instance[roster.BRAIN].inst))
        end
        return value
    end

    function handlers.slot(index, generation, slot)
        local instance = roster.instance(world, index, generation)
        return instance, instance and instance[slot]
    end

    function handlers.hook_home(index, _, slot)
        local home = evaluate(index, slot)
        return home, home
    end

    function handlers.hook_deed(index, _, slot, node)
        return bodies.answer_deed(world, index, node, evaluate(index, slot))
    end

    function handlers.hook_avoid(index, _, slot)
        return world._instances[index + 1][slot]()
    end

    function handlers.hook_filter(index, _, slot, candidate)
        return candidate and world._instances[index + 1][slot](candidate)
    end

    -- Lines are held until the next step, which is how long a body may keep a topic.
    local said, said_at

    function handlers.hook_lines(index, _, slot, pick)
        local line = evaluate(index, slot)
        if type(line) == "table" then
            line = #line > 0 and line[pick % #line + 1]
        end
        local now = core.leaf_time()
        if now ~= said_at then
            said, said_at = {}, now
        end
        said[#said + 1] = line
        return line, line
    end
end

return hooks
