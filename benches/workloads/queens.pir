# Backtracking over arrays: counts the ways to place N queens.

.sub main :main
    .param pmc argv
    $I0 = argv[1]
    $P0 = new 'FixedIntegerArray', $I0
    $I0 = place($P0, 0, $I0)
    say $I0
.end

.sub is_safe
    .param pmc columns
    .param int row
    .param int column
    .local int other
    other = 0
  next:
    if other >= row goto safe
    $I0 = columns[other]
    $I0 -= column
    unless $I0 goto attacked
    $I0 = abs $I0
    $I1 = row - other
    if $I0 == $I1 goto attacked
    inc other
    goto next
  attacked:
    .return (0)
  safe:
    .return (1)
.end

.sub place
    .param pmc columns
    .param int row
    .param int size
    .local int column, count
    if row < size goto search
    .return (1)
  search:
    count = 0
    column = 0
  next:
    $I0 = is_safe(columns, row, column)
    unless $I0 goto skip
    columns[row] = column
    $I0 = row + 1
    $I0 = place(columns, $I0, size)
    count += $I0
  skip:
    inc column
    if column < size goto next
    .return (count)
.end
