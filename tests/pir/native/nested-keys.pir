# A key of several parts reaches the same element whatever the aggregates on its way are.

.sub main :main
    .local pmc grid, row, table
    .local int turn, i, sum
    $P0 = newclass 'Spy'
    grid = new 'ResizablePMCArray'
    row = new 'FixedIntegerArray', 3
    push grid, row
    row = new 'ResizableStringArray'
    push grid, row
    row = new 'Hash'
    push grid, row
    sum = 0
    turn = 0
  again:
    i = turn % 3
    grid[i;i] = turn
    $I0 = grid[i;i]
    $I1 = exists grid[i;i]
    sum += $I0
    sum += $I1
    inc turn
    if turn < 30 goto again
    say sum

    table = new 'Hash'
    table['grid'] = grid
    $S0 = 'grid'
    $S1 = table[$S0;i;i]
    say $S1

    # A gap reads as absent, and is not filled.
    i = 5
    $P0 = grid[i;i]
    $I0 = isnull $P0
    say $I0
    push_eh gap
    grid[i;i] = 1
  gap:
    .get_results ($P0)
    pop_eh
    say $P0

    # An object gets the rest of the key.
    row = new 'Spy'
    grid[i] = row
    $I0 = 7
    $P0 = grid[i;$I0;i]
    say $P0

    $P0 = box 1
    setprop grid, '_ro', $P0
    i = 0
    push_eh read_only
    grid[i;i] = 1
    say 'stored'
  read_only:
    pop_eh
    $I0 = grid[i;i]
    say $I0
.end

.namespace ['Spy']
.sub get_pmc_keyed :vtable :method
    .param pmc key
    $S0 = key
    key = shift key
    $S1 = key
    $S0 .= $S1
    .return ($S0)
.end
