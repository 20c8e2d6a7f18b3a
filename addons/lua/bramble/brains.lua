-- require "bramble.brains": brains written with node constructors.
local require = ...
local expect = require "bramble.expect"
local status = require "bramble.status"
local brain = require "bramble.brains.brain"

require "bramble.brains.late"

local names = {
    Class = require "bramble.brains.class",
    Brain = brain.Brain,
    BT = brain.BT,
    GetTime = brain.time,
    READY = status.READY,
    RUNNING = status.RUNNING,
    SUCCESS = status.SUCCESS,
    FAILED = status.FAILED,
}

-- The modules that a brain file requires to get those names.
local modules = { "class", "brain", "behaviourtree", "behaviours/minperiod" }

for name, constructor in pairs(require "bramble.brains.nodes") do
    names[name] = constructor
end
for _, module in ipairs { "behaviours", "shield" } do
    for name, constructor in pairs(require("bramble.brains." .. module)) do
        names[name] = constructor
        modules[#modules + 1] = "behaviours/" .. name:lower()
    end
end

local brains = { world = brain.default_world, use = brain.use }
for name, value in pairs(names) do
    brains[name] = value
end

function brains.step(now)
    brain.default_world():step(now)
end

-- Puts the names in a table, by default the globals.
function brains.install(target)
    target = expect.type(target or _G, "table", "the place to install in")
    for name, value in pairs(names) do
        rawset(target, name, value)
    end
    for _, module in ipairs(package and modules or {}) do
        package.loaded[module] = package.loaded[module] or true
    end
    return brains
end

return brains
