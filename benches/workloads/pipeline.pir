# Map, filter and fold over iterators, with subs passed as values: N passes over 1,000 numbers.

.sub main :main
    .param pmc argv
    .local int n, i, total
    .local pmc numbers
    .const 'Sub' triple_sub = 'triple'
    .const 'Sub' is_odd_sub = 'is_odd'
    n = argv[1]
    numbers = new 'ResizablePMCArray'
    i = 0
  fill:
    push numbers, i
    inc i
    if i < 1000 goto fill
    total = 0
    i = 0
  loop:
    if i >= n goto done
    $P0 = map(numbers, triple_sub)
    $P0 = filter($P0, is_odd_sub)
    $I0 = drain($P0)
    total += $I0
    inc i
    goto loop
  done:
    say total
.end

.sub triple
    .param pmc x
    $P0 = x * 3
    .return ($P0)
.end

.sub is_odd
    .param int x
    x %= 2
    .return (x)
.end

.sub map
    .param pmc items
    .param pmc f
    .local pmc it, result
    result = new 'ResizablePMCArray'
    it = iter items
  next:
    unless it goto done
    $P0 = shift it
    $P0 = f($P0)
    push result, $P0
    goto next
  done:
    .return (result)
.end

.sub filter
    .param pmc items
    .param pmc f
    .local pmc it, result
    result = new 'ResizablePMCArray'
    it = iter items
  next:
    unless it goto done
    $P0 = shift it
    $I0 = f($P0)
    unless $I0 goto next
    push result, $P0
    goto next
  done:
    .return (result)
.end

.sub drain
    .param pmc stack
    $I0 = 0
  next:
    unless stack goto done
    $I1 = pop stack
    $I0 += $I1
    goto next
  done:
    .return ($I0)
.end
