-- UseShield. It moves nothing, so it is a custom node, and needs no body.
local require = ...
local Class = require "bramble.brains.class"
local custom = require "bramble.brains.custom"
local expect = require "bramble.expect"
local brains = require "bramble.brains.brain"
local status = require "bramble.status"

local field, now = expect.field, brains.time

-- Calls a method, if the object has it.
local function try(object, method, ...)
    return field(object, method) and object[method](object, ...)
end

local function health_of(inst)
    return field(field(inst, "components"), "health")
end

local UseShield = Class(custom.BehaviourNode, function(self, inst, damage, time, from_projectiles, when_scared, options)
    custom.BehaviourNode._ctor(self, "UseShield")
    self.inst, self.options = inst, options or {}
    self.damageforshield, self.shieldtime, self.hidefromprojectiles = damage or 100, time or 2, from_projectiles
    self.damagetaken, self.hurt_at, self.scared_until = 0, -math.huge, -math.huge
    local function on_fire() self:OnAttacked() end
    self.listeners = {
        attacked = function(_, data) self:OnAttacked(field(data, "attacker"), field(data, "damage")) end,
        hostileprojectile = function() self:OnAttacked(nil, 0, true) end,
        firedamage = on_fire,
        startfiredamage = on_fire,
        epicscare = when_scared and function(_, data)
            self.scared_until = math.max(self.scared_until, now() + data.duration + math.random())
        end or nil,
    }
    for event, listener in pairs(self.listeners) do
        try(inst, "ListenForEvent", event, listener)
    end
end)

function UseShield:OnStop()
    for event, listener in pairs(self.listeners) do
        try(self.inst, "RemoveEventCallback", event, listener)
    end
end

-- A blow on a raised shield keeps it up, and does not count towards the next time.
function UseShield:OnAttacked(_, damage, is_projectile)
    local graph = field(self.inst, "sg")
    if try(graph, "HasStateTag", "frozen") then
        return
    end
    if not self.options.dontupdatetimeonattack then
        self.hurt_at = now()
    end
    local is_raised = field(field(graph, "currentstate"), "name") == "shield"
    if is_raised and not is_projectile and (self.options.usecustomanims or not next(self.options)) then
        try(field(self.inst, "AnimState"), "PlayAnimation", "hit_shield")
        try(field(self.inst, "AnimState"), "PushAnimation", "hide_loop")
    else
        self.damagetaken = self.damagetaken + (damage or 0)
        self.is_shot_at = self.is_shot_at or (is_projectile and self.hidefromprojectiles)
    end
end

local function must_stay_in(self)
    return now() < self.scared_until
        or (not self.options.dontshieldforfire and field(health_of(self.inst), "takingfiredamage"))
end

function UseShield:ShouldShield()
    return not try(health_of(self.inst), "IsDead")
        and (self.damagetaken > self.damageforshield or self.is_shot_at or must_stay_in(self))
end

local function is_shielded(self)
    return try(field(self.inst, "sg"), "HasStateTag", "shield")
end

function UseShield:CanStart()
    return self:ShouldShield() or is_shielded(self)
end

function UseShield:Visit()
    if self.status == status.READY then
        self.damagetaken, self.is_shot_at, self.status = 0, false, status.RUNNING
        local counts_from_now = self.options.dontupdatetimeonattack
        self.hurt_at = counts_from_now and now() or self.hurt_at
        if not (counts_from_now and is_shielded(self)) then
            try(self.inst, "PushEvent", "entershield")
        end
    end
    if now() - self.hurt_at > self.shieldtime and not must_stay_in(self) then
        try(self.inst, "PushEvent", "exitshield")
        self.status = status.SUCCESS
    end
end

return { UseShield = UseShield }
