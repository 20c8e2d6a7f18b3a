-- Brain and BT: starting and stopping a tree of nodes as an agent.
local require = ...
local Class = require "bramble.brains.class"
local core = require "bramble.core"
local expect = require "bramble.expect"
local idle_shapes = require "bramble.brains.idle_shapes"
local roster = require "bramble.roster"
local shapes = require "bramble.brains.shape"
local status = require "bramble.status"
local worlds = require "bramble.world"

local SHAPE, BRAIN = roster.SHAPE, roster.BRAIN

local default_world
local module = {}

function module.default_world()
    default_world = default_world or worlds.new()
    return default_world
end

function module.use(world)
    default_world = expect.instance(world, worlds.World, "a world")
    return world
end

function module.time()
    return core.leaf_time() or module.default_world():now()
end

-- The link of an instance's world, if its agent is alive.
local function live_link(instance)
    local world = instance and instance[SHAPE].world
    return world and world._link:is_alive(instance) and world._link or nil
end

local function command(instance, name)
    local link = live_link(instance)
    if link then
        link[name](link, instance)
    end
end

-- BT.

local BT = Class(function(self, inst, root)
    self.inst, self.root = inst, expect.type(root, "table", "BT's root node")
end)

-- Once a brain has started, its instance stands in for its BT: one table less for each creature.
local Instance = { _base = BT }

function Instance:__index(key)
    if key == "_instance" then
        return self
    elseif key == "inst" then
        return self[BRAIN] and self[BRAIN].inst
    end
    return BT[key]
end

-- The nodes are let go of, which is most of the memory saved.
local function compile(bt)
    if bt.root then
        local instance = shapes.make_instance(bt.root, bt.inst)
        bt.root = nil
        bt._instance = setmetatable(instance, Instance)
    end
    return bt._instance
end

function BT:ForceUpdate()
    command(self._instance, "wake")
    command(self._instance, "rethink")
end

function BT:Reset()
    command(self._instance, "restart")
end

function BT:__tostring()
    local instance = self.root and shapes.make_instance(self.root, self.inst) or self._instance
    local shape, link, lines = instance[SHAPE], live_link(instance), {}
    local is_stepping = link and link:is_busy()
    for i, row in ipairs(shape.template.rows) do
        local node, state = row.slot and instance[row.slot], status.READY
        if is_stepping then
            state = node and node.status or "?"
        elseif link and link:describe_agent(instance) == shape[0] then
            state = status.names[link:get_status(instance, shape.nodes[i])]
        end
        local note = node and state == status.RUNNING and node.DBString and node:DBString() or ""
        lines[i] = ("  "):rep(row.depth) .. row.name:gsub("%c", " ") .. " - " .. state
            .. (note ~= "" and " (" .. tostring(note) .. ")" or "")
    end
    return table.concat(lines, "\n")
end

Instance.__tostring = BT.__tostring

-- Events.

local function post(instance, order, data)
    local link, template = live_link(instance), instance[SHAPE].template
    if link then
        instance[template.listens[order]].data = data
        link:post(instance, nil, template.events[order])
    end
end

local function listen(instance)
    for order, slot in ipairs(instance[SHAPE].template.listens) do
        local node = instance[slot]
        if expect.field(node.inst, "ListenForEvent") then
            node.eventfn = function(_, data) post(instance, order, data) end
            node.inst:ListenForEvent(node.event, node.eventfn)
        end
    end
end

local function stop_listening(node)
    local listener = node.eventfn
    node.eventfn = nil
    if listener and expect.field(node.inst, "RemoveEventCallback") then
        node.inst:RemoveEventCallback(node.event, listener)
    end
end

-- Brain.

local Brain = Class(function(self, inst)
    self.inst = inst
end)
Brain.stopped, Brain.paused = false, false

-- Ends a brain's agent and tells its nodes. Not during a step.
local function halt(brain)
    local instance = brain._instance
    local world, template = instance[SHAPE].world, instance[SHAPE].template
    brain._instance = nil
    if not instance.is_displaced then
        command(instance, instance.is_borrowed and "stop" or "remove")
    end
    local place = instance[2] + 1
    if world._instances[place] == instance then
        world._instances[place] = false
    end
    instance[1] = 0
    roster.prune(world, place)
    idle_shapes.leave(world, instance[SHAPE])
    for late_brain in pairs(instance._late or {}) do
        roster.guarded(world, late_brain.Stop, late_brain)
        instance._late[late_brain] = nil
    end
    for _, slot in ipairs(template.listens) do
        roster.guarded(world, stop_listening, instance[slot])
    end
    for _, slot in ipairs(template.stops) do
        roster.guarded(world, instance[slot].OnStop, instance[slot])
    end
end

local function take_agent(brain, instance, world, agent)
    local link, shape = world._link, shapes.load(world, instance[SHAPE].template)
    local index, generation
    if agent then
        roster.clear_instance(world, agent)
        link:set_tree(agent, shape[0])
        index, generation = agent[2], agent[1]
    else
        index, generation = link:spawn(shape[0], tonumber(expect.field(brain.inst, "GUID")))
    end
    local previous = world._instances[index + 1]
    instance[1], instance[2], instance[SHAPE], instance[BRAIN] = generation, index, shape, brain
    if agent or instance.is_borrowed or instance.is_displaced then
        instance.is_borrowed, instance.is_displaced = agent ~= nil, nil
    end
    brain._instance = instance
    idle_shapes.use(world, shape)
    roster.put(world, world._instances, instance)
    if previous and previous ~= instance then
        previous.is_displaced = true
        roster.stop_brain(world, previous)
    end
end

local function has_own_fields(bt)
    for key in pairs(bt) do
        if key ~= "inst" and key ~= "_instance" then
            return true
        end
    end
    return false
end

local function begin(brain, world, agent)
    if brain.OnStart then
        brain:OnStart()
    end
    if brain.OnInitializationComplete then
        brain:OnInitializationComplete()
    end
    for _, edit in ipairs(brain.modpostinitfns or {}) do
        edit(brain)
    end
    if not BT.is_instance(brain.bt) then
        core.fail("the brain's OnStart must set self.bt = BT(self.inst, root)")
    end
    local instance = compile(brain.bt)
    if brain._instance or (instance[BRAIN] and instance[BRAIN]._instance == instance) then
        core.fail("this BT is already running; each brain must build its own")
    end
    take_agent(brain, instance, world, agent)
    -- A subclass, or a BT that has been given fields, must stay.
    if getmetatable(brain.bt) == BT and not has_own_fields(brain.bt) then
        brain.bt = instance
    end
    if brain.stopped then
        brain.stopped = false
    end
    if brain.paused then
        command(instance, "pause")
    end
    listen(instance)
end

local function busy(world)
    return world and world._link:is_busy() and world
end

local function world_of(brain)
    return brain._instance and brain._instance[SHAPE].world
end

local function expect_brain(self, method)
    if type(self) ~= "table" or not self.ForceUpdate then
        core.fail(("call it as brain:%s(), with a colon"):format(method))
    end
end

-- `where` is a world to spawn in, or an agent to take over.
function Brain:Start(where)
    expect_brain(self, "Start")
    local agent = getmetatable(where) == roster.Agent and where or nil
    local last_world = type(self.bt) == "table" and self.bt._instance and self.bt._instance[SHAPE].world
    local world = agent and agent.world or where or last_world or module.default_world()
    if where == nil and last_world and self.bt._instance.is_borrowed then
        agent = self._agent
    end
    expect.instance(world, worlds.World, "a world or an agent")
    local waiting_on = busy(world) or busy(world_of(self))
    if waiting_on then
        self._starting_in = waiting_on
        return waiting_on:later(function()
            self._starting_in = nil
            Brain.Start(self, agent or world)
        end)
    end
    if self._instance then
        Brain.Stop(self)
    end
    if agent or self._agent then
        self._agent = agent
    end
    begin(self, world, agent)
    roster.flush(world)
end

function Brain:Stop()
    expect_brain(self, "Stop")
    local world = world_of(self)
    local waiting_on = busy(world) or busy(self._starting_in)
    if waiting_on then
        command(self._instance, "stop")
        return waiting_on:later(function() Brain.Stop(self) end)
    elseif not world or self._is_stopping then
        return
    end
    self._is_stopping, self.stopped = true, true
    if self.OnStop then
        roster.guarded(world, self.OnStop, self)
    end
    self._is_stopping = nil
    if self._instance then
        halt(self)
    end
    roster.flush(world)
end

function Brain:Pause()
    self.paused = true
    command(self._instance, "pause")
end

function Brain:Resume()
    self.paused = false
    command(self._instance, "resume")
end

function Brain:ForceUpdate()
    BT.ForceUpdate(self)
end

function Brain:GetAgent()
    local instance = self._instance
    return live_link(instance) and roster.agent(instance[SHAPE].world, instance[2], instance[1])
end

function Brain:AddEventHandler(event, handler)
    self.events = self.events or {}
    self.events[event] = handler
end

function Brain:PushEvent(event, data)
    local instance = self._instance
    for order, slot in ipairs(instance and instance[SHAPE].template.listens or {}) do
        if instance[slot].event == event then
            post(instance, order, data)
        end
    end
    local handler = self.events and self.events[event]
    if handler then
        handler(data)
    end
end

function Brain:__tostring()
    local state = not self._instance and "stopped" or self.paused and "paused" or "running"
    return "Brain (" .. state .. ")" .. (self.bt and "\n" .. tostring(self.bt) or "")
end

module.Brain, module.BT = Brain, BT
return module
