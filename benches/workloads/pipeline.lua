local function triple(x) return x * 3 end
local function is_odd(x) return x % 2 end
local function map(items, f)
  local result = {}
  for _, item in ipairs(items) do result[#result + 1] = f(item) end
  return result
end
local function filter(items, f)
  local result = {}
  for _, item in ipairs(items) do
    if f(item) ~= 0 then result[#result + 1] = item end
  end
  return result
end
local function drain(stack)
  local sum = 0
  while #stack > 0 do sum = sum + table.remove(stack) end
  return sum
end

local numbers, total = {}, 0
for i = 0, 999 do numbers[i + 1] = i end
for _ = 1, tonumber(arg[1]) do total = total + drain(filter(map(numbers, triple), is_odd)) end
print(string.format("%d", total))
