-- Writes a task's state as ASCII text and reads it back. The text is never run as code.
local plain = {}

local MAX_DEPTH = 32
local special_numbers = { inf = math.huge, ["-inf"] = -math.huge }
local number_type = rawget(math, "type") or function() end

local Entity = {}

-- Stands for an entity in what is encoded. `id` is a whole number, or a string of digits.
function plain.entity(id, is_object)
    local digits = type(id) == "string" and id or (number_type(id) == "integer" and "%d" or "%.0f"):format(id)
    return setmetatable({ (is_object and "o" or "e") .. digits .. ";" }, Entity)
end

local function encode(value, seen, depth, is_refused)
    local kind = type(value)
    if getmetatable(value) == Entity then
        return value[1]
    elseif kind == "boolean" then
        return value and "t;" or "f;"
    elseif kind == "number" and value == value then
        -- Whatever else stands between two digits is the locale's decimal point.
        local text = (number_type(value) == "integer" and "i%d;" or "n%.17g;"):format(value)
        return (text:gsub("(%d)[^%de;]+(%d)", "%1.%2"))
    elseif kind == "string" then
        return "s" .. value:gsub("[^0-9A-Za-z_]", function(c) return ("%%%02x"):format(c:byte()) end) .. ";"
    elseif kind ~= "table" or seen[value] or getmetatable(value) or depth > MAX_DEPTH or is_refused(value) then
        return nil
    end
    seen[value] = true
    local entries = {}
    for key, item in next, value do
        key, item = encode(key, seen, depth + 1, is_refused), encode(item, seen, depth + 1, is_refused)
        if not key or not item then
            return nil
        end
        entries[#entries + 1] = key .. item
    end
    -- Sorted, so that equal states give equal snapshots.
    table.sort(entries)
    return "{;" .. table.concat(entries) .. "};"
end

-- nil for anything but booleans, numbers, strings, entities and unshared tables that have no
-- metatable and are not refused.
function plain.encode(value, is_refused)
    return (encode(value, {}, 0, is_refused))
end

-- tonumber() follows the locale, so the point is moved into the exponent.
local function read_number(text)
    local whole, fraction, exponent = text:match("^(%-?%d+)[^%de]+(%d+)e?([-+]?%d*)$")
    return tonumber(whole and ("%s%se%d"):format(whole, fraction, (tonumber(exponent) or 0) - #fraction) or text)
end

local function tokens_of(text)
    return text:gmatch("(.)([^;]*);")
end

-- As digits, in the order in which decode() asks for them.
function plain.entity_ids(text)
    local ids = {}
    for tag, digits in tokens_of(text) do
        ids[#ids + 1] = (tag == "e" or tag == "o") and digits or nil
    end
    return ids
end

-- Whether it has a whole number, or the digits that stand for one past 2^53.
function plain.may_hold_id(text)
    for tag, digits in tokens_of(text) do
        local number = (tag == "i" or tag == "n" or tag == "s" and #digits >= 16) and read_number(digits)
        if number and number ~= 0 and number % 1 == 0 then
            return true
        end
    end
    return false
end

local function decode(tokens, next_entity, tag, text)
    if tag == "e" or tag == "o" then
        return next_entity(tag == "o")
    elseif tag == "t" or tag == "f" then
        return tag == "t"
    elseif tag == "s" then
        return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
    elseif tag == "i" then
        return assert(tonumber(text), "a task's saved state is corrupt")
    elseif tag == "n" then
        return assert(special_numbers[text] or read_number(text), "a task's saved state is corrupt") * 1.0
    end
    assert(tag == "{", "a task's saved state is corrupt")
    local result = {}
    tag, text = tokens()
    while tag ~= "}" do
        local key = decode(tokens, next_entity, tag, text)
        result[key] = decode(tokens, next_entity, tokens())
        tag, text = tokens()
    end
    return result
end

function plain.decode(text, next_entity)
    local tokens = tokens_of(text)
    return decode(tokens, next_entity, tokens())
end

return plain
