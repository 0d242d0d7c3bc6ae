# Counting the live PMCs leaves alone those that are made after it.
.include 'interpinfo.pasm'

.sub main :main
    .local pmc numbers
    .local int number, sum
    numbers = new 'ResizablePMCArray'
    $I0 = interpinfo .INTERPINFO_ACTIVE_PMCS
    number = 0
  fill:
    $P0 = box number
    push numbers, $P0
    if number != 10 goto next
    $I0 = interpinfo .INTERPINFO_ACTIVE_PMCS
  next:
    inc number
    if number < 1500 goto fill
    sum = 0
  add:
    $I0 = pop numbers
    sum += $I0
    if numbers goto add
    say sum
.end
