local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector:parts() return self.x, self.y end
function Vector:plus(other)
  local a, b = self:parts()
  local c, d = other:parts()
  return vector(a + c, b + d)
end
function Vector:times(factor)
  local a, b = self:parts()
  return vector(a * factor, b * factor)
end
function Vector:dot(other)
  local a, b = self:parts()
  local c, d = other:parts()
  return a * c + b * d
end

local position, velocity = vector(1.0, 0.0), vector(0.0, 1.0)
for _ = 1, tonumber(arg[1]) do
  velocity = velocity:plus(position:times(-0.001))
  position = position:plus(velocity:times(0.001))
end
print(string.format("%d", math.floor(position:dot(position) * 1000000.0)))
