local function is_safe(columns, row, column)
  for other = 0, row - 1 do
    local gap = columns[other] - column
    if gap == 0 or math.abs(gap) == row - other then return false end
  end
  return true
end

local function place(columns, row, size)
  if row == size then return 1 end
  local count = 0
  for column = 0, size - 1 do
    if is_safe(columns, row, column) then
      columns[row] = column
      count = count + place(columns, row + 1, size)
    end
  end
  return count
end

print(place({}, 0, tonumber(arg[1])))
