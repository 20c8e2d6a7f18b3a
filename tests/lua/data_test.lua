-- Lists, structs, `self`, and the nodes that use them.
local t = require "support"

local function show(value)
    if type(value) == "number" then
        return ("%g"):format(value)
    elseif type(value) ~= "table" then
        return tostring(value)
    end
    local parts = {}
    for key, item in pairs(value) do
        if type(key) == "string" then
            parts[#parts + 1] = key .. "=" .. show(item)
        end
    end
    table.sort(parts)
    for _, item in ipairs(value) do
        parts[#parts + 1] = show(item)
    end
    return "{" .. table.concat(parts, " ") .. "}"
end

local TYPES = [[
  enum grade { poor, fine }
  struct stack { kind: string = "wood", count: int = 1, quality: grade = fine }
  struct order { goods: list<stack, 2>, due: duration, place: vec3 }
]]

t.test("variables of every scope", function()
    local world = t.world()
    local tree = world:load(TYPES .. [[
      var pack: list<stack, 4>
      group var job: order
      world var grid: list<list<int, 2>, 2> = [ [1], [2, 3] ]
      tree main { set pack[0].count += 1; idle }]])
    local group = world:group()
    local agent = world:spawn(tree, { group = group, vars = { pack = { { count = 5 }, { kind = "ore" } } } })
    group:set("job", { goods = { { quality = "poor" } }, due = 1.5, place = { 1, 2, 3 } })
    world.tick()
    t.equal(show(agent:get("pack")), "{{count=6 kind=wood quality=fine} {count=1 kind=ore quality=fine}}")
    t.equal(show(agent:get("job")), "{due=1.5 goods={{count=1 kind=wood quality=poor}} place={x=1 y=2 z=3}}")
    t.equal(show(group:get("job")), show(agent:get("job")))
    t.equal(show(world:get("grid")), "{{1} {2 3}}")
    world:set("grid", { {}, { 9 } })
    local saved = world:save()
    world:set("grid", {})
    t.equal(show(world:get("grid")), "{}")
    world:restore(saved)
    t.equal(show(world:get("grid")), "{{} {9}}")
end)

t.test("arguments, outputs, answers and posts", function()
    local world, log = t.world(), t.log()
    world:query("stock", function(_, kinds)
        return { { kind = kinds[1] .. "!" }, { kind = kinds[2] .. "!", count = 3 } }
    end)
    world:action("pack", function(agent, goods) agent:output("made", { goods = goods, due = 2 }) end)
    world:task("ship", function(_, it) log.add(show(it.goods[2]) .. show(it.due)) end)
    world:action("note", function(_, it, ids) log.add(it.kind .. show(ids)) end)
    local agent = world:spawn((world:load(TYPES .. [[
      query stock(kinds: list<string, 2>): list<stack, 2>
      action pack(goods: list<stack, 2>, out made: order)
      task ship(it: order)
      action note(it: stack, ids: list<int, 3>)
      event gift(it: stack, ids: list<int, 3>)
      tree main {
        var made: order
        always on(gift) { note(gift.it, gift.ids) }
        pack(stock(["a", "b"]), made); ship(made); idle
      }]])))
    agent:post("gift", { kind = "gem" }, { 4, 5 })
    world:post("gift", {})
    world.tick()
    t.equal(log.take(), "gem{4 5} wood{} {count=3 kind=b! quality=fine}2")
end)

t.test("a list of entities has objects, ids and false for none", function()
    local world, fox = t.world(), { GUID = 8 }
    local agent = world:spawn((world:load "var seen: list<entity, 4>; tree main { idle }"))
    agent:set("seen", { fox, false, 3 })
    local seen = agent:get("seen")
    assert(seen[1] == fox and seen[2] == false and seen[3] == 3 and #seen == 3)
end)

t.test("a wrong shape names its place, and changes nothing", function()
    local world = t.world()
    local agent = world:spawn((world:load(TYPES .. "var job: order; event gift(ids: list<int, 1>); tree a { idle }")))
    for problem, value in pairs {
        ["job: expected a table for a order, got number"] = 3,
        ["job: the struct order has no field 'dew'; its fields are goods, due, place"] = { dew = 1 },
        ["job: the struct order has no field 1;"] = { {} },
        ["job.goods: 3 items do not fit in a list<stack, 2>"] = { goods = { {}, {}, {} } },
        ["job.goods: expected a list, got a table with the key 'kind'"] = { goods = { kind = "ore" } },
        ["job.goods[1] is nil"] = { goods = { [2] = {} } },
        ["job.goods[2].count: expected a whole number"] = { due = 9, goods = { {}, { count = 0.5 } } },
        ["job.goods[1].quality: the enum grade has no member 'odd'"] = { goods = { { quality = "odd" } } },
    } do
        t.contains(t.raises(problem, function() agent:set("job", value) end), "data_test.lua:")
    end
    t.raises("ids: 2 items do not fit", function() agent:post("gift", { 1, 2 }) end)
    t.equal(show(agent:get("job")), "{due=0 goods={} place={x=0 y=0 z=0}}")
    agent:set("job", setmetatable({ secret = true }, { __index = { due = 4 } }))
    t.equal(agent:get("job").due, 4)
end)

t.test("an answer that is too long is cut, and a bad or missing one is empty", function()
    local world, answer = t.world(), { 1, 2, 3 }
    world:query("near", function() return answer end)
    local agent = world:spawn((world:load "query near: list<int, 2>; var got: list<int, 2>; tree a { set got = near }"))
    world.tick()
    t.take_error(world, "3 items")
    t.equal(show(agent:get("got")), "{1 2}")
    answer = { 1, "two" }
    world.tick()
    t.take_error(world, "near[2]: expected a number, got string")
    t.equal(show(agent:get("got")), "{}")
    answer = nil
    world.tick()
    t.equal(show(agent:get("got")), "{}")
end)

t.test("a value outlasts what scripts do while it is converted", function()
    local world = t.world()
    local agent = world:spawn((world:load(TYPES .. [[
      var seen: list<entity, 4>; var pack: list<stack, 2>; tree main { idle }]])))
    agent:set("seen", { 1, 2, 3 })
    function world.entity_of() agent:set("seen", { 7 }) end
    t.equal(show(agent:get("seen")), "{1 2 3}")
    local fickle = { __index = function(_, key)
        t.collect()
        return key == "kind" and ("ab"):rep(30) or nil
    end }
    agent:set("pack", { setmetatable({}, fickle), setmetatable({}, fickle) })
    t.equal(agent:get("pack")[1].kind, ("ab"):rep(30))
end)

t.test("self is the creature, the id, the data or the agent, until it is bound", function()
    local world = t.world()
    local tree = world:load "var me: entity; tree main { set me = self }"
    local fox, hen = { GUID = 4 }, {}
    local agents = {
        world:spawn(tree, { data = fox, id = 5 }), world:spawn(tree, { data = {}, id = 6 }),
        world:spawn(tree, { data = hen }), world:spawn(tree),
    }
    world.tick()
    for i, expected in ipairs { fox, 6, hen, agents[4] } do
        t.equal(agents[i]:get("me"), expected)
    end
    world:query("self", function() return 9 end)
    local later = world:spawn(tree)
    world.tick()
    t.equal(later:get("me"), 9)
end)

t.test("best, claim, for_each, funcs and slots", function()
    local world, log = t.world(), t.log()
    local beds = { { GUID = 1, comfort = 1 }, { GUID = 2, comfort = 5 } }
    world:query("beds", function() return beds end)
    world:query("comfort", function(_, bed) return bed.comfort end)
    world:query("activity", function() return "nap" end)
    world:action("say", function(agent, bed, n) log.add(("%s:%d:%d"):format(agent.data, bed.GUID, n)) end)
    local tree = world:load [[
      query beds: list<entity>; query comfort(bed: entity): float; query activity(thing: entity): string
      action say(bed: entity, n: int)
      func twice(n: int): int = n * 2
      slot use(thing: entity) = activity(thing)
      tree nap(thing: entity) fills use { for_each(n in [1, 2]) { say(thing, twice(n)) }; idle }
      tree main { best(bed in beds, score: comfort(bed)) { claim(bed) { use(bed) } } }]]
    world:spawn(tree, { data = "a" })
    world:spawn(tree, { data = "b" })
    world.tick(2)
    t.equal(log.take(), "a:2:2 a:2:4 b:1:2 b:1:4")
end)

t.test("commit, finally, resume, noticing, always every, follow and tree parameters", function()
    local world, log = t.world(), t.log()
    world:task("swing", function() log.add("swing"); coroutine.yield(); coroutine.yield(); log.add("swung") end)
    world:task("get_up", function() log.add("rise"); coroutine.yield() end)
    world:task("walk", { update = function(_, _, to) log.add("walk" .. to) end })
    world:task("flee", { start = function() log.add("flee") end })
    local agent = world:spawn((world:load [[
      var alarm: bool; var beats: int
      task swing; task get_up; task walk(to: int); task flee
      tree guard(escape: tree) {
        priority {
          while(within(alarm, 150ms)) { escape }
          sequence(resume: true) { commit { swing }; try { walk(follow(beats)) } finally { get_up } }
        }
      }
      tree main { always every(100ms) { set beats += 1 }; guard(escape: flee) }]]))
    world.tick()
    agent:set("alarm", true)
    world.tick()
    t.equal(log.take(), "swing")
    world.tick(3)
    t.equal(log.take(), "swung walk3 rise flee")
    agent:set("alarm", false)
    world.tick(2)
    t.equal(log.take(), "")
    world.tick(2)
    t.equal(log.take(), "walk8 walk9")
end)

t.test("with overlap, an incumbent keeps its state while a rival's task comes and goes", function()
    local world, log, verdict = t.world(), t.log(), false
    world:task("probe", {
        update = function() return verdict end,
        stop = function(_, _, reason) log.add("-probe:" .. reason) end,
    })
    world:task("walk", {
        update = function(_, state, to)
            state.steps = (state.steps or 0) + 1
            log.add(to .. ":" .. state.steps)
        end,
        stop = function(_, state) log.add("-walk:" .. state.steps) end,
    })
    world:spawn((world:load [[
      var n = 7; task probe(n: int); task walk(to: int)
      tree main { priority(overlap: true) { probe(n + 1); walk(n) } }]]))
    world.tick(2)
    verdict = nil
    world.tick(2)
    t.equal(log.take(), "-probe:failed 7:1 -probe:failed 7:2 -walk:2")
end)

t.test("with overlap, a rival that lasts still waits for a slow exit", function()
    local world, log, verdict = t.world(), t.log(), false
    world:task("probe", {
        update = function() log.add("probe"); return verdict end,
        stop = function(_, _, reason) log.add(reason) end,
    })
    world:task("rise", function() log.add("rise"); coroutine.yield(); log.add("risen") end)
    world:spawn((world:load [[
      task probe; task rise
      tree main { priority(overlap: true) { probe; try { idle } finally { rise } } }]]))
    world.tick(2)
    verdict = nil
    world.tick(3)
    t.equal(log.take(), "probe failed probe failed probe preempted rise risen probe probe")
end)

t.test("per_step bounds the passes of a step, through a save", function()
    local world = t.world()
    local agent = world:spawn((world:load [[
      var n: int
      tree main { loop(times: 9, per_step: 3) { set n += 1; if(n == 5) { wait(50ms) } else { success } }; idle }]]))
    for _, expected in ipairs { 3, 5, 8, 9, 9 } do
        world.tick()
        world:restore(world:save())
        t.equal(agent:get("n"), expected)
    end
    t.raises("`per_step` is 0", function() world:load "tree a { loop(per_step: 0) { idle } }" end)
end)

t.test("long strings that are equal each outlast a collection", function()
    local world = t.world()
    world:load(TYPES .. "world var pack: list<stack, 3>; tree main { idle }")
    local made_afresh = setmetatable({}, { __index = function(_, field)
        collectgarbage()
        return field == "kind" and ("x"):rep(100) or nil
    end })
    world:set("pack", { made_afresh, made_afresh, made_afresh })
    t.equal(world:get("pack")[2].kind, ("x"):rep(100))
end)

return t.run()
