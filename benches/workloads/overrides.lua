local items = {}
for i = 1, 64 do items[i] = 0 end
local ring = setmetatable({ items = items }, {
  __index = function(self, index) return self.items[index % 64 + 1] end,
  __newindex = function(self, index, value) self.items[index % 64 + 1] = value end,
})

local total = 0
for i = 0, tonumber(arg[1]) - 1 do
  ring[i] = total
  total = (total + ring[i + 17] + i) % 1000000007
end
print(string.format("%d", total))
