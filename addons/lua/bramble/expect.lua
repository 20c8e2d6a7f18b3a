-- Checks of arguments, whose errors point at the script's line.
local require = ...
local fail = require("bramble.core").fail

local expect = {}

function expect.type(value, wanted, what)
    if type(value) ~= wanted then
        fail(("%s: expected a %s, got %s"):format(what, wanted, type(value)))
    end
    return value
end

function expect.is_object(value)
    return type(value) == "table" or type(value) == "userdata"
end

local function index(object, key)
    return object[key]
end

-- A field that a game's object may have, be it a table, a userdata or a bare id.
function expect.field(object, key)
    if type(object) == "table" then
        return object[key]
    elseif type(object) == "userdata" then
        local is_indexable, value = pcall(index, object, key)
        return is_indexable and value or nil
    end
    return nil
end

function expect.instance(value, class, what)
    if getmetatable(value) ~= class then
        fail(("expected %s, got %s"):format(what, type(value)))
    end
    return value
end

-- `types` gives each option's type, or "any". A misspelt option is an error.
function expect.options(options, types)
    for key, value in pairs(expect.type(options or {}, "table", "the options")) do
        if not types[key] then
            local known = {}
            for name in pairs(types) do
                known[#known + 1] = name
            end
            table.sort(known)
            fail(("unknown field '%s'; the fields are %s"):format(tostring(key), table.concat(known, ", ")))
        elseif types[key] ~= "any" then
            expect.type(value, types[key], key)
        end
    end
    return options or {}
end

-- Makes a class's methods say so when they are called with a dot.
function expect.colons(class, what)
    for name, method in pairs(class) do
        if type(method) == "function" and not name:match("^_") then
            class[name] = function(self, ...)
                if getmetatable(self) ~= class then
                    fail(("call it as %s:%s(...), with a colon"):format(what, name))
                end
                return method(self, ...)
            end
        end
    end
end

return expect
