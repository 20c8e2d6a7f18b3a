-- Saving, restoring and reloading.
local t = require "support"
local bramble = require "bramble"
local brains = require "bramble.brains"
local test, equal = t.test, t.equal

local COUNTER = "var friend: entity\ntask count\ntask spin\ntree main { parallel { count; spin } }"

local function counting_world(log)
    local world = t.world()
    world:task("count", {
        entities = {},
        start = function(_, state) state.n, state.deep = 0, { ["a;b"] = { 0.1, true, -math.huge, "\0\255" } } end,
        update = function(_, state)
            state.n = state.n + 1
            local list = state.deep["a;b"]
            assert(list[1] == 0.1 and list[2] == true and list[3] == -math.huge and list[4] == "\0\255")
            log.add(state.n)
        end,
    })
    world:task("spin", function()
        log.add("spin")
        bramble.sleep()
    end)
    return world, (world:load(COUNTER))
end

test("a save does not depend on the locale's decimal point", function()
    local log = t.log()
    local world, tree = counting_world(log)
    world:spawn(tree)
    world.tick(1)
    local with_point = world:save()
    assert(os.setlocale("comma", "numeric"))
    local with_comma = world:save()
    local other = counting_world(log)
    local is_restored = pcall(other.restore, other, with_point)
    os.setlocale("C", "numeric")
    equal(with_comma, with_point)
    equal(is_restored, true)
    log.take()
    other.tick(1)
    equal(log.take(), "2 spin")
end)

test("every float is read back exactly", function()
    local numbers = { 0.1, -2.5, 1 / 3, 1e-7, 1.5e-300, 1.25e300, 1e22, 123456.789, 4.9e-324 }
    local world, seen = t.world(), nil
    world:task("keep", {
        start = function(_, state)
            for i, number in ipairs(numbers) do state[i] = number end
        end,
        update = function(_, state) seen = state end,
    })
    world:spawn((world:load("task keep; tree main { keep }")))
    world.tick(1)
    local before = seen
    equal(#world:restore(world:save()), 0)
    world.tick(1)
    assert(seen ~= before)
    for i, number in ipairs(numbers) do
        equal(seen[i], number)
    end
end)

test("plain state carries over to another world, and a coroutine starts again", function()
    local log = t.log()
    local world, tree = counting_world(log)
    world:spawn(tree, { id = 7, vars = { friend = 40 } })
    world.tick(2)
    equal(log.take(), "1 spin 2")
    local other = counting_world(log)
    local resets = other:restore(world:save(), { remap = function(id) return id + 2 end })
    local agent = other:agents()()
    equal(agent.id, 7)
    equal(agent:get("friend"), 42)
    equal(#resets, 1)
    equal(resets[1].agent, agent)
    t.contains(resets[1].why, "a coroutine")
    other.tick()
    equal(log.take(), "3 spin")
end)

-- Saves a hunter whose task's state is `first`, and loads it in another world. Returns the state that
-- the task goes on with, or nil if it was entered afresh.
local function carry(entities, first, options, entity_of)
    local seen
    local function hunt(make_state)
        local world = t.world()
        world:task("hunt", {
            entities = entities,
            start = make_state,
            update = function(_, state) seen = state end,
        })
        return world, (world:load "task hunt\ntree main { hunt }")
    end
    local world, tree = hunt(function(_, state)
        for key, value in pairs(first) do
            state[key] = value
        end
    end)
    world:spawn(tree)
    world.tick()
    local other = hunt(function(_, state) state.is_fresh = true end)
    other.entity_of = entity_of
    local resets = other:restore(world:save(), options)
    other.tick()
    equal(#resets, seen.is_fresh and 1 or 0)
    equal(other.resets[1], resets[1])
    return not seen.is_fresh and seen or nil
end

local REMAP = { remap = function(id) return id < 100 and id + 100 or nil end }

test("declared entities are remapped, each in the form that it had", function()
    local deer = { GUID = 107 }
    local function entity_of(id) return id == 107 and deer or nil end
    local state = carry({ "prey", "guid", "herd", "unset", "off" },
        { prey = { GUID = 7 }, guid = 7, herd = { 8, setmetatable({ GUID = 7 }, {}) }, off = false, steps = 7 },
        REMAP, entity_of)
    equal(state.prey, deer)
    equal(state.guid, 107)
    equal(state.herd[1], 108)
    equal(state.herd[2], deer)
    equal(state.unset, nil)
    equal(state.off, false)
    equal(state.steps, 7)
end)

test("a state that may hold an entity undeclared is entered afresh by a load that remaps", function()
    equal(carry(nil, { prey = 7 }, REMAP), nil)
    equal(carry(nil, { seen = { [7] = true } }, REMAP), nil)
    equal(carry(nil, { prey = "18446744073709551615" }, REMAP), nil)
    equal(carry(nil, { prey = 7 }).prey, 7)
    equal(carry(nil, { pace = 1.5, mood = "keen", steps = 0 }, REMAP).pace, 1.5)
end)

test("a state whose entity cannot come back is entered afresh", function()
    equal(carry({ "prey" }, { prey = 500 }, REMAP), nil)
    equal(carry({ "prey" }, { prey = { GUID = 7 } }, REMAP), nil)
    equal(carry({ "prey" }, { prey = { name = "no GUID" } }), nil)
    equal(carry({ "threat" }, { threat = { [7] = 2 } }, REMAP), nil)
    equal(carry({}, { prey = { GUID = 7 } }), nil)
    t.raises("names of fields", function() t.world():task("hunt", { entities = { prey = true } }) end)
end)

test("after a load an id stands for the object that the game has now", function()
    local deer = { GUID = 7 }
    local world, tree = counting_world(t.log())
    local agent = world:spawn(tree, { vars = { friend = deer } })
    local loaded_deer = { GUID = 7 }
    world.entity_of = function() return loaded_deer end
    equal(agent:get("friend"), deer)
    world:restore(world:save())
    equal(agent:get("friend"), loaded_deer)
end)

test("a remap is given every digit of an id past 2^53", function()
    local world, tree = counting_world(t.log())
    local agent = world:spawn(tree, { vars = { friend = "9007199254740993" } })
    world:restore(world:save(), { remap = function(id) return id end })
    equal(tostring(agent:get("friend")), "9007199254740993")
end)

test("a run that a load replaces is told that it is discarded", function()
    local world, log = t.world(), t.log()
    world:task("hold", {
        stop = function(_, _, reason, is_discarded) log.add(reason .. ":" .. tostring(is_discarded)) end,
    })
    local agent = world:spawn((world:load "task hold\ntree main { hold }"))
    local node = brains.BehaviourNode("Hold")
    function node:Visit() self.status = brains.RUNNING end
    function node.OnInterrupt(_, _, is_discarded) log.add("node:" .. tostring(is_discarded)) end
    local brain = brains.Brain { GUID = 5 }
    brain.bt = brains.BT(brain.inst, node)
    brain:Start(world)
    world.tick()
    world:restore(world:save())
    equal(log.take(), "removed:true node:true")
    world.tick()
    agent:remove()
    brain:Stop()
    equal(log.take(), "removed:false node:false")
end)

test("what a change of tree loses is reported, from a leaf too", function()
    local world, calm = t.world(), nil
    world:action("settle", function(agent) agent:set_tree(calm) end)
    local angry = world:load "var grudge: int\naction settle\ntree angry { settle; idle }"
    calm = world:load "tree calm { idle }"
    local first = world:spawn(angry, { vars = { grudge = 3 } })
    local second = world:spawn(angry, { vars = { grudge = 4 } })
    equal(pcall(world.restore, world, "junk"), false)
    first:set_tree(calm)
    equal(#world.resets, 1)
    world.tick()
    equal(#world.resets, 2)
    equal(world.resets[1].agent, first)
    equal(world.resets[2].agent, second)
    equal(world.resets[2].what, "grudge")
end)

test("a restore keeps the objects of saved agents, and ends the others for good", function()
    local world, tree = counting_world(t.log())
    local old = world:spawn(tree, { data = "old", vars = { friend = {} } })
    world.tick()
    local bytes = world:save()
    local young = world:spawn(tree)
    world:restore(bytes)
    equal(world:agents()(), old)
    equal(old:get("friend"), nil)
    world:spawn(tree)
    equal(young:is_alive(), false)
end)

test("a bad snapshot is refused and changes nothing", function()
    local log = t.log()
    local world, tree = counting_world(log)
    local agent = world:spawn(tree)
    world.tick()
    local bytes = world:save()
    for _, bad in ipairs { "", "junk", bytes:sub(1, -5), false } do
        equal(pcall(world.restore, world, bad), false)
    end
    world.tick()
    equal(agent:is_alive(), true)
    equal(log.take(), "1 spin 2")
end)

test("a remap that uses the world is refused", function()
    local world, tree = counting_world(t.log())
    local agent = world:spawn(tree, { vars = { friend = 1 } })
    world:restore(world:save(), { remap = function() agent:pause() end })
    t.take_error(world, "while it is being saved")
end)

test("a reload keeps what still runs, a coroutine too", function()
    local world, log = t.world(), t.log()
    world:task("work", function(_, name)
        log.add("+" .. name)
        coroutine.yield()
        coroutine.yield()
    end)
    local _, before = world:load 'task work(name: string)\ntree main { work("a") "A"; work("b") "B" }'
    world:spawn((world:load(before)))
    world.tick()
    local after = bramble.compile 'task work(name: string)\ntree main { work("a") "A"; work("c") "C" }'
    equal(#world:reload(before, after), 0)
    t.raises("has not loaded", function() world:reload(before, after) end)
    t.collect()
    world.tick(2)
    equal(log.take(), "+a +c")
end)

test("a brain started afresh is given its saved place by its GUID", function()
    local log = t.log()
    local function start(world, guid)
        local brain = brains.Brain { GUID = guid }
        brain.bt = brains.BT(brain.inst, brains.SequenceNode {
            brains.ActionNode(function() log.add("begin" .. guid) end),
            brains.WaitNode(0.3),
            brains.ActionNode(function() log.add("end" .. guid) end),
            brains.WaitNode(9),
        })
        brain:Start(world)
        return brain
    end
    local world, other = t.world(), t.world()
    start(world, 1)
    world.tick()
    start(world, 2)
    world.tick()
    equal(log.take(), "begin1 begin2")
    local stranger = start(other, 3)
    start(other, 2)
    start(other, 1)
    start(world, 4)
    local resets = other:restore(world:save())
    equal(#resets, 1)
    equal(resets[1].agent.id, 4)
    equal(stranger.stopped, true)
    other.tick(4)
    equal(log.take(), "end1 end2")
end)

test("a save finds its tree whether or not a custom parent has CanStart", function()
    local log = t.log()
    local function start(world, can_start)
        local parent = brains.DecoratorNode("Pass", brains.ActionNode(function() log.add("end") end))
        parent.CanStart = can_start
        function parent:Visit()
            self.children[1]:Visit()
            self.status = self.children[1].status
        end
        local brain = brains.Brain { GUID = 1 }
        brain.bt = brains.BT(brain.inst, brains.SequenceNode {
            brains.ActionNode(function() log.add("begin") end), brains.WaitNode(0.3), parent, brains.WaitNode(9),
        })
        brain:Start(world)
    end
    local world, other = t.world(), t.world()
    start(world)
    world.tick()
    start(other, function() return true end)
    equal(#other:restore(world:save()), 0)
    other.tick(5)
    equal(log.take(), "begin end")
end)

test("a save of version 0.1 finds its tree and its place", function()
    local log, world, brain = t.log(), t.world(), brains.Brain { GUID = 1 }
    brain.bt = brains.BT(brain.inst, dofile("data/every_node.lua")(brain.inst, function() log.add(world:now()) end))
    brain:Start(world)
    local save = ""
    for line in io.lines("data/every_node-0.1.hex") do
        save = save .. line:gsub("%x%x", function(digits) return string.char(tonumber(digits, 16)) end)
    end
    equal(#world:restore(save), 0)
    world.tick(9)
    equal(log.take(), "0.2")
end)

test("a priority's period goes on after a load", function()
    local log = t.log()
    local function start(world)
        local brain = brains.Brain { GUID = 1 }
        local function think() log.add(math.floor(brains.GetTime() * 10 + 0.5)) end
        brain.bt = brains.BT(brain.inst,
            brains.PriorityNode({ brains.ConditionNode(think), brains.WaitNode(60) }, 0.4567, true))
        brain:Start(world)
        return world
    end
    local world, other = start(t.world()), start(t.world())
    world.tick(8)
    equal(log.take(), "0 5")
    other:restore(world:save())
    other.tick(9)
    equal(log.take(), "3 8")
end)

return t.run()
