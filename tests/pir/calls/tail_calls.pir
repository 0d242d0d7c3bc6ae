# A tail call takes its caller's place, so it does not count toward the recursion limit.
.include 'check.pir'

.sub main :main
    $I0 = sum(5000, 0)
    ($I1, $I2) = swapped(1, 2)
    $P0 = box 'abc'
    $I3 = by_method($P0)
    show($I0, $I1, $I2, $I3)
.end

.sub sum
    .param int n
    .param int total
    if n goto more
    .return (total)
  more:
    total += n
    dec n
    .tailcall sum(n, total)
.end

.sub swapped
    .param int a
    .param int b
    .tailcall pair(b, a)
.end

.sub pair
    .param pmc both :slurpy
    .return (both :flat)
.end

.sub by_method
    .param pmc text
    .tailcall text.'reverse_index'('c', 2)
.end
