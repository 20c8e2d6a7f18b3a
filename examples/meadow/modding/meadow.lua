-- require "meadow": what a mod sees of the meadow. Returns the hooks that mods.c calls.
local native, world, seed = ...
local brains = require("bramble.brains").install()

brains.use(world)
math.randomseed(seed)

rawset(_G, "print", function(...)
    local words = {}
    for i = 1, select("#", ...) do
        words[i] = tostring((select(i, ...)))
    end
    native.tell(table.concat(words, " "))
end)

local Entity = brains.Class(function(self, id)
    self.GUID = id
end)

local entities = setmetatable({}, { __mode = "v" })

local function entity_of(id)
    if id and id ~= 0 then
        local entity = entities[id] or Entity(id)
        entities[id] = entity
        return entity
    end
end
world.entity_of = entity_of

local function look(entity, place)
    return (select(place, native.look(entity.GUID)))
end

function Entity:GetPosition()
    local x, z = native.look(self.GUID)
    return x and { x = x, y = 0, z = z }
end

function Entity:GetHome()
    return entity_of(look(self, 3))
end

-- Its home's place, or else where its agent was made.
function Entity:GetHomePosition()
    local home = self:GetHome()
    return home and home:GetPosition() or self.birthplace
end

for place, name in pairs { [4] = "IsValid", [5] = "IsBurning", [6] = "IsHaunted" } do
    Entity[name] = function(self) return look(self, place) == true end
end

function Entity:HasTag(tag)
    local name, tags = select(7, native.look(self.GUID))
    return name ~= nil and (" %s %s "):format(name, tags or ""):find(" " .. tag .. " ", 1, true) ~= nil
end

function Entity:FindNearest(tags, range)
    local x, z = native.look(self.GUID)
    return x and entity_of(native.nearest(tags, x, z, range))
end

function Entity:Move(direction, run)
    native.move(self.GUID, direction.x, direction.z, run)
end

function Entity:StopMoving()
    native.move(self.GUID, 0, 0)
end

function Entity:Say(words)
    native.say(self.GUID, words)
end

local meadow = { world = world, sky = native.sky, size = native.size }
package.loaded.meadow = meadow

local brain_classes, thinkers, starters = {}, {}, {}

function meadow.set_brain(species, class)
    if type(class) ~= "table" or not class.Start then
        error("set_brain takes a species' name and a subclass of Brain", 2)
    end
    native.take_species(species)
    brain_classes[species] = class
end

function meadow.add_species(species)
    local name = species.name or error("a species needs a name", 2)
    local walk_speed = species.walk_speed or 2
    native.add_species(name, species.tags, species.diet, species.glyph or name, walk_speed,
        species.run_speed or walk_speed, species.health or 1, species.can_burn)
    if species.brain then
        meadow.set_brain(name, species.brain)
    end
end

function meadow.on_start(fn)
    starters[#starters + 1] = fn
end

-- nil if the meadow is full, or the place is outside it or solid.
function meadow.spawn(species, x, z)
    return entity_of(native.spawn(species, x, z))
end

local hooks = {}

function hooks.start()
    for _, starter in ipairs(starters) do
        starter()
    end
end

function hooks.make_agent(id)
    local inst = entity_of(id)
    inst.birthplace = inst.birthplace or inst:GetPosition()
    inst.brain = brain_classes[look(inst, 7)](inst)
    inst.brain.inst = inst
    inst.brain:Start(world)
    thinkers[id] = inst
    return inst.brain:GetAgent()
end

function hooks.drop_agent(id)
    local inst = thinkers[id]
    thinkers[id] = nil
    if inst then
        inst.brain:Stop()
    end
end

return hooks
