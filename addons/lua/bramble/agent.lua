-- Agents, groups and tickets.
local require = ...
local expect = require "bramble.expect"
local roster = require "bramble.roster"
local status = require "bramble.status"
local fail = require("bramble.core").fail

local Agent, Ticket = roster.Agent, roster.Ticket
local Group, Tree = {}, {}

local function own(world, value, class, what)
    if expect.instance(value, class, what).world ~= world then
        fail(what .. " of another world cannot be used here")
    end
    return value
end

-- A full queue is no mistake of the caller's, so it is reported and not raised.
local function post(world, agent, group, ...)
    local refusal = world._link:post(agent, group, ...)
    if refusal then
        roster.report(world, refusal, agent)
        roster.flush(world)
    end
    return not refusal
end

function Agent:is_alive()
    return self.world._link:is_alive(self)
end

-- Returns whether there was anything to remove.
function Agent:remove()
    if not self:is_alive() then
        return false
    end
    self.world._link:remove(self)
    roster.enqueue(self.world, roster.prune, self[2] + 1)
    roster.flush(self.world)
    return true
end

function Agent:set_tree(tree)
    local world = self.world
    own(world, tree, Tree, "a tree")
    roster.clear_instance(world, self)
    world._link:set_tree(self, tree.id)
    local instance = roster.instance(world, self[2], self[1])
    if instance then
        instance.is_displaced = true
        roster.enqueue(world, roster.stop_brain, instance)
    end
    roster.flush(world)
end

for _, name in ipairs { "pause", "resume", "wake", "rethink", "stop", "restart", "set_interval" } do
    Agent[name] = function(self, argument)
        local link = self.world._link
        link[name](link, self, argument)
        roster.flush(self.world)
    end
end

function Agent:post(...)
    return post(self.world, self, nil, ...)
end

for _, name in ipairs { "get", "set", "add" } do
    Agent[name] = function(self, ...)
        local link = self.world._link
        return link[name](link, self, nil, ...)
    end
end

function Agent:join(group)
    self.world._link:join(self, group and own(self.world, group, Group, "a group"))
end

function Agent:status(node)
    local name = status.names[self.world._link:get_status(self, node or 0)]
    -- The root of a constructor-form brain fails, for the engine, when it is not yet time to think.
    local instance = not node and name == status.FAILED and roster.instance(self.world, self[2], self[1])
    local is_resting = instance and instance[roster.SHAPE].template.is_resting
    return is_resting and self:get(is_resting) and status.READY or name
end

function Agent:watch(is_watched)
    self.world._link:watch(self, is_watched ~= false)
end

function Agent:now()
    return (select(2, self.world._link:describe_agent(self)))
end

function Agent:random()
    return self.world._link:draw(self)
end

function Agent:output(name, value)
    self.world._link:output(self, name, value)
end

function Agent:ticket()
    return roster.ticket(self.world, self[2], self[1], self.world._link:get_ticket(self))
end

function Agent:__tostring()
    return ("agent %s:%s"):format(tostring(self[2]), tostring(self[1]))
end

function Ticket:finish(result)
    local link = self[4]._link
    local code = status.code_of(result, true, "the caller of finish")
    if code == status.codes.RUNNING then
        fail("a ticket finishes with SUCCESS or FAILED")
    end
    return link:is_alive(self) and link:finish(self, self[3], code == status.codes.SUCCESS)
end

function Group:post(...)
    return post(self.world, nil, self, ...)
end

for _, name in ipairs { "get", "set" } do
    Group[name] = function(self, ...)
        local link = self.world._link
        return link[name](link, nil, self, ...)
    end
end

function Group:destroy()
    self.world._link:destroy_group(self)
end

for what, class in pairs { agent = Agent, ticket = Ticket, group = Group } do
    expect.colons(class, what)
    class.__index = class
end

return { Group = Group, Tree = Tree, own = own, post = post }
