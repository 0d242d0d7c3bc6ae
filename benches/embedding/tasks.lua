function add(a, b) return a + b end

function join(a, b) return a .. b end

function call_host(n)
  local sum, band = 0, bit.band
  for i = 0, n - 1 do sum = host_add(sum, band(i, 7)) end
  return sum
end

local Adder = {}
Adder.__index = Adder

function new_adder() return setmetatable({ step = 3 }, Adder) end

function Adder:advance(from) return from + self.step end
