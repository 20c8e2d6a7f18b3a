-- Worlds.
local require = ...
local core = require "bramble.core"
local agents = require "bramble.agent"
local bodies = require "bramble.body"
local custom = require "bramble.brains.custom"
local entities = require "bramble.entities"
local expect = require "bramble.expect"
local hooks = require "bramble.brains.hooks"
local leaves = require "bramble.leaves"
local roster = require "bramble.roster"
local saving = require "bramble.saving"

local World = { save = saving.save, restore = saving.restore, reload = saving.reload }

for _, kind in ipairs { "condition", "query", "action", "task" } do
    World[kind] = function(self, name, leaf)
        leaves.bind(self, kind, name, leaf)
    end
end

function World:post(...)
    return agents.post(self, nil, nil, ...)
end

for _, name in ipairs { "get", "set", "add" } do
    World[name] = function(self, ...)
        return self._link[name](self._link, nil, nil, ...)
    end
end

-- `program` may be the text of a brain.
function World:load(program, name)
    if type(program) == "string" then
        local problems
        program, problems = core.compile(program, "brain")
        if not program then
            core.fail("the brain has errors\n" .. problems)
        end
    end
    local id, tree_name = self._link:load(program, name)
    return setmetatable({ id = id, name = tree_name, world = self }, agents.Tree), program
end

local spawn_fields = { data = "any", id = "number", group = "table", vars = "table" }

function World:spawn(tree, options)
    agents.own(self, tree, agents.Tree, "a tree")
    options = expect.options(options, spawn_fields)
    local group = options.group and agents.own(self, options.group, agents.Group, "a group")
    local agent = roster.agent(self, self._link:spawn(tree.id, options.id, group))
    agent.data, agent.id = options.data, options.id
    for name, value in pairs(options.vars or {}) do
        local ok, problem = pcall(self._link.set, self._link, agent, nil, name, value)
        if not ok then
            agent:remove()
            error(problem, 0)
        end
    end
    return agent
end

function World:group()
    local index, generation = self._link:create_group()
    return setmetatable({ generation, index, world = self }, agents.Group)
end

function World:agents()
    local last
    return function()
        local index, generation = self._link:next_agent(last)
        last = index and { generation, index }
        return index and roster.agent(self, index, generation)
    end
end

function World:step(now)
    self._link:step(now)
    roster.flush(self)
end

function World:now()
    return self._link:now()
end

function World:info()
    local agent_count, awake, bytes, trees, posts_lost = self._link:describe_world()
    return { agents = agent_count, awake = awake, bytes = bytes, trees = trees, posts_lost = posts_lost }
end

-- Calls fn when the step ends, or now if none is under way.
function World:later(fn)
    roster.enqueue(self, roster.guarded, expect.type(fn, "function", "later"))
    roster.flush(self)
end

local function forget_everything(world)
    -- No shape can be unloaded now.
    world._shapes, world._idle = {}, { count = 0 }
    roster.prune_all(world)
    world._leaves, world._bindings, world._resting = {}, {}, {}
end

function World:close()
    if self._link:is_busy() then
        return roster.enqueue(self, World.close)
    end
    self._link:close()
    forget_everything(self)
    roster.flush(self)
end

expect.colons(World, "world")
World.__index = World

local function write_line(text)
    if io and io.stderr then
        io.stderr:write("bramble: ", text, "\n")
    end
end

local function write_reset(reset)
    write_line(("%s lost %s: %s"):format(tostring(reset.agent or "the world"), reset.what, reset.why))
end

local function deliver_log(world, text, agent)
    world.on_log(text, agent)
end

local function add_handlers(world, handlers)
    local function agent_or_nil(index, generation)
        return generation ~= 0 and roster.agent(world, index, generation) or nil
    end

    function handlers.fault(index, generation, text)
        roster.report(world, text, agent_or_nil(index, generation))
    end

    function handlers.log(index, generation, is_error, file, line, text)
        local agent = agent_or_nil(index, generation)
        if is_error then
            roster.report(world, file and ("%s:%d: %s"):format(file, line, text) or text, agent)
        else
            roster.enqueue(world, deliver_log, text, agent)
        end
        -- The agent may have gone since it wrote this.
        roster.enqueue(world, roster.prune, index + 1)
    end

    function handlers.agent(index, generation)
        return roster.agent(world, index, generation)
    end

    function handlers.own_agent(value)
        return getmetatable(value) == roster.Agent and value.world == world and value
    end

    function handlers.flush(is_closed)
        if is_closed then
            forget_everything(world)
        elseif not world._link:is_busy() then
            roster.sweep(world)
        end
        roster.flush(world)
    end
end

local function make(options, has_body)
    local world = setmetatable({
        on_error = options.on_error or write_line,
        on_log = options.on_log or write_line,
        on_reset = options.on_reset or write_reset,
        entity_of = options.entity_of,
        _body = options.body,
        _has_body = has_body,
        _agents = {},
        _instances = {},
        _deeds = {},
        _top = 0,
        _swept = 0,
        _leaves = {},
        _bindings = {},
        _shapes = {},
        _idle = { count = 0 },
        _resting = {},
        _queue = { first = 1, last = 0 },
        _is_flushing = false,
    }, World)
    local handlers = { world = world }
    add_handlers(world, handlers)
    for _, part in ipairs { entities, leaves, bodies, hooks, saving, custom } do
        part.add_handlers(world, handlers)
    end
    world._link = core.new_link(handlers, world._instances)
    return world, world._link
end

-- What a save can find again comes first.
local function default_self(agent)
    local creature = roster.creature(agent.world, agent[2], agent[1])
    if expect.field(creature, "GUID") then
        return creature
    end
    return agent.id ~= 0 and agent.id or expect.is_object(creature) and creature or agent
end

local worlds = { World = World }

function worlds.new(options)
    options = expect.options(options, {
        seed = "number", scatter = "boolean", body = "table", max_posts = "number",
        on_error = "function", on_log = "function", on_reset = "function", entity_of = "function",
    })
    if options.body then
        bodies.check(options.body)
    end
    local world, link = make(options, options.body ~= nil)
    link:open(options.seed, options.scatter ~= false, options.body, options.max_posts or 0)
    world:query("self", default_self)
    return world
end

-- For brm_lua_attach(), which fills the link in.
function worlds.for_game(has_body)
    local world, link = make({}, has_body)
    world._is_games = true
    return world, link
end

-- For a late node, from a leaf of `outer`: a world with the same body.
function worlds.within(outer)
    local _, index, generation = core.leaf_agent()
    local world, link = make({
        body = outer._body,
        on_error = function(text) roster.report(outer, text) end,
        entity_of = function(id) return outer._entities.find(id) end,
    }, outer._has_body)
    local seed = outer._link:draw(roster.agent(outer, index, generation))
    link:open(math.floor(seed * 2 ^ 31), false, outer._body or outer._has_body, 0)
    return world
end

return worlds
