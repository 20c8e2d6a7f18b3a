-- What the Lua tests are written with. Each file ends with `return t.run()`.
local bramble = require "bramble"

-- A compiled pairs() loop can skip entries in LuaJIT before April 2022, and traces keep closures
-- alive. The benchmark's checksums cover compiled leaves.
local jit = rawget(_G, "jit")
if jit then
    jit.off()
end

local t = {}
local cases = {}

function t.test(name, body)
    cases[#cases + 1] = { name = name, body = body }
end

function t.equal(actual, expected)
    if actual ~= expected then
        error(("expected %s\n     got %s"):format(tostring(expected), tostring(actual)), 2)
    end
end

function t.contains(text, part)
    if not tostring(text):find(part, 1, true) then
        error(("expected to find %q in %q"):format(part, tostring(text)), 2)
    end
end

function t.raises(part, fn)
    local ok, problem = pcall(fn)
    if ok or not tostring(problem):find(part, 1, true) then
        error(("expected an error with %q, got %s"):format(part, ok and "none" or tostring(problem)), 2)
    end
    return problem
end

-- A list of words; take() returns them and starts afresh.
function t.log()
    local log, words = {}, {}
    function log.add(word)
        words[#words + 1] = word
    end
    function log.take()
        local text = table.concat(words, " ")
        words = {}
        return text
    end
    return log
end

local worlds = {}

-- A world with no scatter, whose errors gather in `errors`. One that a test leaves there fails it.
-- What it loses gathers in `resets`. tick(n) makes n steps, 0.1 s apart from time 0.
function t.world(options)
    options = options or {}
    local errors, steps = {}, 0
    options.scatter = false
    options.on_error = function(text, agent) errors[#errors + 1] = { text = text, agent = agent } end
    local resets = {}
    options.on_reset = function(reset) resets[#resets + 1] = reset end
    local world = bramble.world(options)
    world.errors, world.resets = errors, resets
    function world.tick(count)
        for _ = 1, count or 1 do
            steps = steps + 1
            world:step((steps - 1) / 10)
        end
    end
    worlds[#worlds + 1] = errors
    return world
end

function t.take_error(world, part)
    local first = table.remove(world.errors, 1) or error("no error was reported", 2)
    t.contains(first.text, part)
    return first
end

function t.collect()
    for _ = 1, 4 do
        collectgarbage()
    end
end

-- An object that calls `fn` when it is collected.
function t.finalizer(fn)
    local newproxy = rawget(_G, "newproxy")
    if not newproxy then
        return setmetatable({}, { __gc = fn })
    end
    local proxy = newproxy(true)
    getmetatable(proxy).__gc = fn
    return proxy
end

function t.run()
    local failed = 0
    for _, case in ipairs(cases) do
        worlds = {}
        local ok, problem = xpcall(case.body, debug.traceback)
        for _, errors in ipairs(worlds) do
            if errors[1] then
                ok, problem = false, (problem or "") .. "\nunexpected report: " .. errors[1].text
            end
        end
        if not ok then
            failed = failed + 1
            print(("FAILED %s\n%s\n"):format(case.name, problem))
        end
    end
    print(("%d passed, %d failed"):format(#cases - failed, failed))
    assert(failed == 0 and #cases > 0, "tests failed")
end

return t
