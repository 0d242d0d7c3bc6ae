# A call by name finds the lexical of that name, and else the global.

.sub main :main
    .lex 'pick', $P0
    .const 'Sub' half = 'half'
    .const 'Sub' caller = 'caller'
    .local num sum
    capture_lex caller
  again:
    null $P0
    if $I0 < 20 goto call
    $P0 = half
  call:
    $N0 = caller($I0)
    sum += $N0
    inc $I0
    if $I0 < 40 goto again
    say sum
.end

.sub caller :outer('main')
    .param int number
    $P0 = find_name 'pick'
    $P0 = $P0(number)
    .return ($P0)
.end

.sub half
    .param num number
    number /= 2.0
    $P0 = box number
    .return ($P0)
.end

.sub pick
    .param pmc number
    .return (number)
.end
