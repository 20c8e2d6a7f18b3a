-- Turns a tree of nodes into brain text, and a list of the slots that the text refers to. All that
-- differs between creatures goes in a slot, so the text is the tree's shape.
--
-- In the game a node can end a visit still READY, which its parent takes as neither result. Here such a
-- node fails and, if `tells_ready` says that its parent would treat a failure otherwise, sets the
-- variable `lua_ready` first. That parent clears it again.
local require = ...
local custom = require "bramble.brains.custom"
local events = require "bramble.brains.events"
local roster = require "bramble.roster"
local text = require "bramble.brains.text"
local fail = require("bramble.core").fail

local MAX_DEPTH, MAX_NODES = 80, 10000
local FIRST_SLOT = roster.BRAIN + 1

local Writer = {}
Writer.__index = Writer

-- nil adds nothing.
function Writer:put(line)
    self.lines[#self.lines + 1] = line
end

function Writer:slot(value)
    self.last_slot = self.last_slot + 1
    self.slots[self.last_slot] = value
    return self.last_slot
end

-- Adds a slot to one of the shape's lists. The comment makes that part of the shape.
function Writer:note(list, slot)
    self:put("# " .. list .. " " .. slot)
    table.insert(self[list], slot)
end

-- A call of one of the lua_ leaves on a new slot.
function Writer:call(leaf, value)
    return leaf .. "(" .. self:slot(value) .. ")"
end

-- A node that stands for a script's own has a label, which this returns, and a row in tostring().
function Writer:row(name, details)
    name = (name == nil or name == "") and "Node" or tostring(name)
    if self.rows then
        details = details or {}
        details.name, details.depth = name, self.indent
        self.rows[#self.rows + 1] = details
    end
    return text.quote(name)
end

function Writer:leaf(head, name, details, opening)
    self:put(head .. " " .. self:row(name, details) .. (opening or ""))
end

function Writer:open(head, name, details)
    self:leaf(head, name, details, " {")
    self.indent = self.indent + 1
end

function Writer:close()
    self.indent = self.indent - 1
    self:put("}")
end

-- With `tells_ready`, it is READY when its child is.
function Writer:block(head, name, children, details, tells_ready)
    local may_be_ready
    self:open(head, name, details)
    for _, child in ipairs(children) do
        may_be_ready = self:node(child, tells_ready)
    end
    self:close()
    return may_be_ready
end

-- Ends the node that is being written as READY.
function Writer:ready()
    return self.tells_ready and "force_failure { set lua_ready = true }" or "failure"
end

-- The text of a child whose being READY counts as a success.
function Writer:passing_text(node)
    local source, may_be_ready = self:child_text(node, true)
    return may_be_ready and "selector {\n" .. source .. "\nif(lua_ready) { set lua_ready = false }\n}" or source
end

-- A node's children in order. A nil or false among them is skipped, as in `is_angry and Node or nil`.
function Writer.children(_, node)
    local list, places = node.children or {}, {}
    if type(list) ~= "table" or list.Visit then
        fail(("the children of %s must be a list of nodes, in braces"):format(tostring(node.name)))
    end
    for place, child in pairs(list) do
        if type(place) == "number" and child then
            places[#places + 1] = place
        end
    end
    table.sort(places)
    for i, place in ipairs(places) do
        local child = list[place]
        if type(child) ~= "table" or type(child.Visit) ~= "function" or rawget(child, "__index") then
            fail(("child %s of %s is a %s, not a node"):format(place, tostring(node.name),
                type(child) == "table" and rawget(child, "__index") and "class" or type(child)))
        end
        places[i] = child
    end
    return places
end

-- A value that a leaf reads on entry. If it is a function, `convert` is given its result, the
-- node's name and the function; a nil from `convert` fails the node.
function Writer:argument(query, value, convert, inst)
    if type(value) ~= "function" then
        return self:call(query, convert(value, self.current.name))
    end
    local slot = self:slot(false)
    self.pending[#self.pending + 1] = { slot, value, convert, inst, self.current.name }
    return query .. "(" .. slot .. ")"
end

-- Writes what `write` does, after an action that works out the arguments that are functions. An
-- error in one of them then fails the node.
function Writer:after_arguments(write)
    local pending, home = self.pending, self.home
    if #pending == 0 then
        return write()
    end
    self.pending = {}
    self:put("sequence {")
    self:put(self:call("lua_try", function()
        for _, entry in ipairs(pending) do
            local value = entry[3](entry[2](entry[4]), entry[5], entry[2])
            if value == nil then
                return false
            end
            home.instance[entry[1]] = value
        end
        return true
    end))
    write()
    self:put("}")
end

local function write_custom(self, node, slot)
    local children = self:children(node)
    if node.CanStart then
        node._rivals = nil
    end
    if #children == 0 then
        self:leaf((node.CanStart and "lua_asking_leaf(" or "lua_leaf(") .. slot .. ")", node.name, { slot = slot })
    else
        node._children = children
        self:open((node.CanStart and "lua_asking_branch(" or "lua_branch(") .. slot .. ")", node.name, { slot = slot })
        for _, child in ipairs(children) do
            custom.adopt(child)
            self:node(child)
        end
        self:put("success")
        self:close()
    end
    self.customs[#self.customs + 1] = node
end

function Writer.is_built_in(_, node)
    return custom.visit_of(node) == custom.take_turn
end

-- Whether the node is that built-in one, or a subclass with no Visit of its own.
function Writer:is(node, kind)
    return node._kind == kind and self:is_built_in(node)
end

-- Writes the node alone. Returns whether it may set the READY flag.
function Writer:write(node, slot)
    if not self:is_built_in(node) then
        return write_custom(self, node, slot)
    end
    return (self.overrides and self.overrides[node._kind] or node._write)(node, self)
end

function Writer:node(node, tells_ready)
    self.depth, self.count = self.depth + 1, self.count + 1
    if self.depth > MAX_DEPTH then
        fail(("the tree is more than %d nodes deep, or contains itself"):format(MAX_DEPTH))
    elseif self.count > MAX_NODES then
        fail(("the tree has more than %d nodes"):format(MAX_NODES))
    end
    local slot = (node.OnStop or not self:is_built_in(node)) and self:slot(node)
    if node.OnStop then
        self:note("stops", slot)
    end
    local grandparent, outer_tells_ready = self.parent, self.tells_ready
    self.parent, self.current, self.tells_ready = self.current, node, tells_ready
    local may_be_ready
    if not self.overrides and events.has_event_child(self, node) then
        may_be_ready = events.write_parent(self, node, slot)
    else
        may_be_ready = self:write(node, slot)
    end
    self.parent, self.current, self.tells_ready = grandparent, self.parent, outer_tells_ready
    self.depth = self.depth - 1
    return tells_ready and may_be_ready
end

-- Returns what write(self, ...) puts, in place of putting it; and its result.
function Writer:capture(write, ...)
    local outer = self.lines
    self.lines = {}
    local result = write(self, ...)
    local lines = self.lines
    self.lines = outer
    return lines[2] and table.concat(lines, "\n") or lines[1], result
end

-- The text of a child of the node that was given a row last.
function Writer:child_text(node, tells_ready)
    self.indent = self.indent + 1
    local source, may_be_ready = self:capture(self.node, node, tells_ready)
    self.indent = self.indent - 1
    return source, may_be_ready
end

-- Declares a variable of the agent, and returns its name.
function Writer:variable(name, type)
    name = ("lua_%s_%d"):format(name, #self.variables + 1)
    self.variables[#self.variables + 1] = ("var %s: %s\n"):format(name, type)
    return name
end

-- A name for a local, which must not hide one around it.
function Writer:local_name(name)
    return name .. "_" .. self.depth
end

-- How much has been written so far, for since().
function Writer:mark()
    return { customs = #self.customs, events = #self.events, behaviours = self.behaviour_count }
end

local function slice(list, after)
    local part = {}
    for i = after + 1, #list do
        part[i - after] = list[i]
    end
    return part
end

-- The custom nodes and the events that have been written since, and whether any behaviour has.
function Writer:since(mark)
    return slice(self.customs, mark.customs), slice(self.events, mark.events), self.behaviour_count > mark.behaviours
end

-- Rows are wanted only once for each shape. `overrides` has other ways to write nodes, by their kind.
return function(root, inst, wants_rows, overrides)
    local writer = setmetatable({
        inst = inst,
        overrides = overrides,
        lines = {},
        slots = {},
        last_slot = FIRST_SLOT - 1,
        pending = {},
        home = {},
        stops = {},
        listens = {},
        events = {},
        customs = {}, -- children before their parent
        variables = {},
        periods = {}, -- the variable that says when each priority is due
        periods_above = {},
        parallels_above = 0,
        behaviour_count = 0,
        rows = wants_rows and {} or nil,
        indent = 0,
        depth = 0,
        count = 0,
    }, Writer)
    writer:node(writer:children({ name = "the BT", children = { root } })[1] or fail("the BT has no root node"))
    if root.noscatter then
        writer:put("# no scatter")
    end
    writer.text = table.concat(writer.lines, "\n")
    return writer
end
