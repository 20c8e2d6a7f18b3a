-- Leaves that scripts bind by name; src/leaves.c is the other half.
local require = ...
local core = require "bramble.core"
local expect = require "bramble.expect"
local plain = require "bramble.plain"
local roster = require "bramble.roster"
local status = require "bramble.status"
local task_state = require "bramble.task_state"

local READY, RUNNING, FAILED = status.codes.READY, status.codes.RUNNING, status.codes.FAILED
local LAST_RUN = 2147483647
local close_coroutine = rawget(coroutine, "close")

local leaves = {}

local task_fields = {
    can_start = "function", start = "function", update = "function", run = "function", stop = "function",
    pause = "function", entities = "table",
}

local function to_task(task)
    if type(task) == "function" then
        return { run = task }
    end
    expect.options(expect.type(task, "table", "a task"), task_fields)
    if task.run and task.update then
        core.fail("a task has `run` or `update`, not both")
    end
    for place, name in pairs(task.entities or {}) do
        if type(place) ~= "number" or type(name) ~= "string" then
            core.fail('entities: expected the names of fields of the state, such as { "prey" }')
        end
    end
    return task
end

-- Binding a name again swaps the function, even once a tree uses it.
function leaves.bind(world, kind, signature, leaf)
    local name = expect.type(signature, "string", "the leaf's name"):match("^%s*([^%s(]*)")
    leaf = kind == "task" and to_task(leaf) or expect.type(leaf, "function", "the " .. kind)
    if name:match("^lua_") then
        core.fail("names that begin with lua_ are kept for bramble.brains")
    end
    local binding = kind .. " " .. signature
    if world._bindings[name] ~= binding then
        world._link:bind(kind, name, signature)
        world._bindings[name] = binding
    end
    world._leaves[name] = leaf
end

local function resume_coroutine(run, ...)
    local ok, result = coroutine.resume(run.coroutine, ...)
    if not ok then
        error(core.traceback(result, run.coroutine), 0)
    elseif coroutine.status(run.coroutine) ~= "dead" then
        return RUNNING, type(result) == "number" and result or nil
    end
    local code = status.code_of(result, true, run.name)
    if code == RUNNING then
        error(run.name .. " returned RUNNING; a coroutine task yields instead", 0)
    end
    return code
end

local function update_run(run, agent, ...)
    local task = run.task
    if run.coroutine then
        return resume_coroutine(run)
    elseif task.run then
        run.coroutine = coroutine.create(task.run)
        return resume_coroutine(run, agent, ...)
    elseif not task.update then
        return RUNNING, math.huge
    end
    local result, sleep = task.update(agent, run.state, ...)
    return status.code_of(result, status.RUNNING, run.name), sleep
end

-- A state goes to the engine as its text and then each of its entities, which a load remaps.
local function add_transfer_handlers(world, handlers, runs, number)
    local ids, found

    function handlers.save_run(_, _, id)
        local run = runs[id]
        local text = run and not run.task.run and task_state.save(world._entities, run.task, run.state) or ""
        ids = plain.entity_ids(text)
        return true, text, #ids
    end

    function handlers.saved_entity(_, _, place)
        return true, ids[place]
    end

    function handlers.count_entities(_, _, text)
        found = {}
        return true, #plain.entity_ids(text)
    end

    function handlers.loaded_entity(_, _, id, object)
        found[#found + 1] = { id = id, object = object }
        return true
    end

    function handlers.load_run(_, _, name, text, is_remapping)
        -- A load from Lua always gives the engine a remap, to look at the ids.
        local may_remap = is_remapping and (not world._transfer or world._transfer.remap ~= nil)
        local task = world._leaves[name]
        local state = not task.run and task_state.load(task, text, found, may_remap)
        found = nil
        if not state then
            return false
        end
        world._loaded = world._loaded or {}
        table.insert(world._loaded, { name = name, task = task, state = state, has_started = true })
        return true, #world._loaded
    end

    function handlers.resume(_, _, place)
        return number(world._loaded[place])
    end
end

local function add_task_handlers(world, handlers)
    local runs, last_run = {}, 0
    -- From can_start to start, between which no other task can begin.
    local approved

    local function number(run)
        last_run = last_run % LAST_RUN + 1
        runs[last_run], run.updates = run, 0
        return true, last_run
    end

    function handlers.can_start(index, generation, name, ...)
        local task, state = world._leaves[name], {}
        if task.can_start and not task.can_start(roster.agent(world, index, generation), state, ...) then
            return false
        end
        approved = { name = name, task = task, state = state }
        return true
    end

    function handlers.number_run()
        local run = approved
        approved = nil
        return number(run)
    end

    function handlers.start(index, generation, id, ...)
        local run = runs[id]
        if run.task.start then
            run.task.start(roster.agent(world, index, generation), run.state, ...)
        end
        run.has_started = true
    end

    function handlers.update(index, generation, name, id, updates, ...)
        local run = runs[id]
        if id == 0 or (run and not run.has_started) then
            return true, FAILED
        elseif not run or (run.updates ~= updates and (run.coroutine or next(run.state) ~= nil)) then
            handlers.fault(index, generation, name .. " is entered afresh: a rollback does not roll Lua back")
            return true, READY
        end
        run.updates = (updates + 1) % (LAST_RUN + 1)
        return true, update_run(run, roster.agent(world, index, generation), ...)
    end

    function handlers.stop(index, generation, id, reason, is_discarded)
        local run = runs[id]
        if not run then
            return
        end
        runs[id] = nil
        if close_coroutine and run.coroutine and coroutine.status(run.coroutine) == "suspended" then
            local ok, problem = close_coroutine(run.coroutine)
            if not ok then
                handlers.fault(index, generation, core.traceback(problem, run.coroutine))
            end
        end
        if run.task.stop then
            run.task.stop(roster.agent(world, index, generation), run.state, status.stop_reasons[reason], is_discarded)
        end
    end

    function handlers.pause(index, generation, id, is_paused)
        local run = runs[id]
        if run and run.has_started and run.task.pause then
            run.task.pause(roster.agent(world, index, generation), run.state, is_paused)
        end
    end

    add_transfer_handlers(world, handlers, runs, number)
end

function leaves.add_handlers(world, handlers)
    function handlers.condition(index, generation, name, ...)
        return world._leaves[name](roster.agent(world, index, generation), ...)
    end

    function handlers.query(...)
        return true, (handlers.condition(...))
    end

    function handlers.action(index, generation, name, ...)
        local result = handlers.condition(index, generation, name, ...)
        if result == status.RUNNING then
            error(name .. " returned RUNNING, but is an action; declare it as a task", 0)
        end
        return result ~= false and result ~= status.FAILED
    end

    add_task_handlers(world, handlers)
end

return leaves
