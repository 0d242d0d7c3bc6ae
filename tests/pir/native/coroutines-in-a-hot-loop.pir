# A hot loop resumes coroutines, which are cloned, reset and finished meanwhile.
.sub main :main
    .local pmc source, doubler, copy, boxed
    .local int i, total
    $P0 = get_global 'count'
    source = clone $P0
    source(0)
    $P0 = get_global 'double'
    doubler = clone $P0
    doubler(source)
    i = 0
    total = 0
  again:
    (boxed, $S0, $N0) = doubler()
    $I0 = boxed
    total += $I0
    if i != 40 goto cloned
    copy = clone source
  cloned:
    if i != 60 goto reset
    say $S0
    say $N0
    source.'reset'()
    source(1000)
  reset:
    inc i
    if i < 100 goto again
    say total
    $I0 = copy()
    say $I0

    i = 0
  drain:
    push_eh dead
    $I0 = copy()
    pop_eh
    inc i
    goto drain
  dead:
    say i
    say $I0
.end

.sub count
    .param int start
    .local int n
    n = start
    .yield ()
  even:
    .yield (n)
    inc n
    .yield (n)
    inc n
    $I0 = n - start
    if $I0 < 200 goto even
    .return (-1)
.end

.sub double
    .param pmc source
    .local pmc sum
    .local string trail
    .local num half
    sum = box 0
    trail = ''
    half = 0.0
    .yield ()
  again:
    $I0 = source()
    sum = sum + $I0
    $I1 = $I0 % 10
    if $I1 goto marked
    trail .= 'x'
  marked:
    half += 0.5
    $P0 = sum * 2
    .yield ($P0, trail, half)
    goto again
.end
