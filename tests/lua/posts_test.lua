-- Posts, errors in a step, and strings that come and go.
local t = require "support"
local test, equal = t.test, t.equal

local PIG = [[
var health: int = 100
event hit(damage: int = 1)
tree pig { always on(hit) { set health -= hit.damage }; idle }
]]

test("every post is heard, and one that finds no room is reported", function()
    local world = t.world { max_posts = 3 }
    local herd = world:group()
    local pig = world:spawn((world:load(PIG)), { group = herd })
    pig:pause()
    for damage = 1, 3 do
        equal(pig:post("hit", damage), true)
    end
    equal(pig:post("hit", 50), false)
    equal(t.take_error(world, "hit").agent, pig)
    equal(herd:post("hit", 50), false)
    t.take_error(world, "hit")
    equal(world:post("hit", 50), false)
    t.take_error(world, "hit")
    equal(world:info().posts_lost, 3)
    pig:resume()
    world.tick()
    equal(pig:get("health"), 94)
    t.raises("max_posts", function() t.world { max_posts = 70000 } end)
end)

test("a post from a leaf that finds no room is reported", function()
    local world = t.world { max_posts = 1 }
    world:action("echo", function(agent) return agent:post("ping") and agent:post("ping") end)
    world:spawn((world:load "event ping\naction echo\ntree main { always on(ping) { success }; echo; idle }"))
    world.tick()
    t.take_error(world, "ping")
    equal(world:info().posts_lost, 1)
end)

test("fields are in the order of the agent's own brain, or else of the first", function()
    local world = t.world()
    local body = "var got: int\ntree main { always on(hit) { set got = hit.damage }; idle }"
    local first = world:spawn((world:load("event hit(damage: int, by: string)\n" .. body)))
    local second = world:spawn((world:load("event hit(by: string, damage: int)\n" .. body)))
    second:post("hit", "wolf", 5)
    world.tick()
    equal(second:get("got"), 5)
    world:post("hit", 7, "bear")
    world.tick()
    equal(first:get("got"), 7)
    equal(second:get("got"), 7)
end)

test("an endless chain of transitions is reported", function()
    local world = t.world()
    local agent = world:spawn((world:load "graph spin { state a { enter { goto a } } }"))
    world.tick()
    equal(t.take_error(world, "transitions").agent, agent)
end)

test("a task is told when its agent is paused and resumed", function()
    local world, log = t.world(), t.log()
    world:task("walk", {
        start = function(_, state) state.name = "walk" end,
        pause = function(_, state, is_paused) log.add(state.name .. ":" .. tostring(is_paused)) end,
    })
    local agent = world:spawn((world:load "task walk\ntree main { walk }"))
    world.tick()
    agent:pause()
    agent:resume()
    equal(log.take(), "walk:true walk:false")
end)

test("the strings of queries, posts and saved states do not pile up", function()
    local world, count = t.world(), 0
    local function word()
        count = count + 1
        return ("word %d"):format(count) .. ("."):rep(200)
    end
    world:query("next_word", word)
    world:task("keep", { update = function(_, state) state.word = word() end })
    local agent = world:spawn((world:load [[
        var asked: string; var heard: string; query next_word: string; task keep; event told(word: string)
        tree main { always on(told) { set heard = told.word }; parallel { keep; repeat { set asked = next_word } } }
    ]]))
    local function churn()
        for _ = 1, 1000 do
            local told = word()
            agent:post("told", told)
            world.tick()
            equal(agent:get("heard"), told)
            t.contains(agent:get("asked"), ("word %d."):format(count))
            world:restore(world:save())
        end
        return world:info().bytes
    end
    local before = churn()
    assert(churn() < before + 100000)
end)

return t.run()
