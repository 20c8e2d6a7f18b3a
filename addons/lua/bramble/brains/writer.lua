-- Turns a tree of nodes into brain text, and a list of the slots that the text refers to. All that
-- differs between creatures goes in a slot, so the text is the tree's shape.
local require = ...
local custom = require "bramble.brains.custom"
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

-- Writes a node that stands for a script's own, and so has a label and a row in tostring().
function Writer:leaf(head, name, details, opening)
    name = (name == nil or name == "") and "Node" or tostring(name)
    self:put(head .. " " .. text.quote(name) .. (opening or ""))
    if self.rows then
        details = details or {}
        details.name, details.depth = name, self.indent
        self.rows[#self.rows + 1] = details
    end
end

function Writer:open(head, name, details)
    self:leaf(head, name, details, " {")
    self.indent = self.indent + 1
end

function Writer:close()
    self.indent = self.indent - 1
    self:put("}")
end

function Writer:block(head, name, children, details)
    self:open(head, name, details)
    for _, child in ipairs(children) do
        self:node(child)
    end
    self:close()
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
            home.mind[entry[1]] = value
        end
        return true
    end))
    write()
    self:put("}")
end

local function write_custom(self, node, slot)
    local children = self:children(node)
    if #children == 0 then
        return self:leaf("lua_leaf(" .. slot .. ")", node.name, { slot = slot })
    end
    node._children = children
    self:open((node.CanStart and "lua_asking_branch(" or "lua_branch(") .. slot .. ")", node.name, { slot = slot })
    for _, child in ipairs(children) do
        custom.adopt(child)
        self:node(child)
    end
    self:put("success")
    self:close()
end

function Writer.is_built_in(_, node)
    return custom.visit_of(node) == custom.take_turn
end

function Writer:node(node)
    self.depth, self.count = self.depth + 1, self.count + 1
    if self.depth > MAX_DEPTH then
        fail(("the tree is more than %d nodes deep, or contains itself"):format(MAX_DEPTH))
    elseif self.count > MAX_NODES then
        fail(("the tree has more than %d nodes"):format(MAX_NODES))
    end
    local is_built_in = self:is_built_in(node)
    local slot = (node.OnStop or not is_built_in) and self:slot(node)
    if node.OnStop then
        self:note("stops", slot)
    end
    local grandparent = self.parent
    self.parent, self.current = self.current, node
    if is_built_in then
        node:_write(self)
    else
        write_custom(self, node, slot)
    end
    self.parent, self.current = grandparent, self.parent
    self.depth = self.depth - 1
end

-- The slots that note each post's arrival, for a tree in which the order of posts matters. They
-- are no part of the text, so that a shape's name does not depend on them.
local function add_arrivals(self)
    local home, events = self.home, self.events
    for order = 2, #events do
        local event = events[order]
        if event ~= events[1] and not self.arrivals[event] then
            self.arrivals[event] = self:slot(function()
                if home.mind._waiting then
                    home.mind._waiting[event] = nil
                end
            end)
        end
    end
end

-- Rows are wanted only once for each shape.
return function(root, inst, wants_rows)
    local writer = setmetatable({
        inst = inst,
        lines = {},
        slots = {},
        last_slot = FIRST_SLOT - 1,
        pending = {},
        home = {},
        stops = {},
        listens = {},
        events = {},
        arrivals = {},
        variables = {},
        marks = {},
        rows = wants_rows and {} or nil,
        indent = 0,
        depth = 0,
        count = 0,
    }, Writer)
    writer:node(writer:children({ name = "the BT", children = { root } })[1] or fail("the BT has no root node"))
    if root.noscatter then
        writer:put("# no scatter")
    end
    add_arrivals(writer)
    writer.text = table.concat(writer.lines, "\n")
    return writer
end
