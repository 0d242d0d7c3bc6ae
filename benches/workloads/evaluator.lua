local function class()
  local methods = {}
  methods.__index = methods
  return methods
end
local Sum, Larger, Literal, Input = class(), class(), class(), class()
function Sum:value(input) return self.left:value(input) + self.right:value(input) end
function Larger:value(input)
  local a, b = self.left:value(input), self.right:value(input)
  if a > b then return a end
  return b
end
function Literal:value() return self.left end
function Input:value(input) return input end

local function build(depth, seed)
  seed = seed * 16807 % 2147483647
  local pick = seed % 3
  if depth == 0 then
    if pick == 0 then return setmetatable({}, Input) end
    return setmetatable({ left = seed % 50 }, Literal)
  end
  local node = { left = build(depth - 1, seed), right = build(depth - 1, seed + 1) }
  return setmetatable(node, pick == 0 and Larger or Sum)
end

local tree, total = build(8, 5), 0
for i = 0, tonumber(arg[1]) - 1 do total = total + tree:value(i % 100) end
print(string.format("%d", total))
