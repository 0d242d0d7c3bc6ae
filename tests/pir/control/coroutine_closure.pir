# A coroutine keeps its own lexicals and its outer ones across yields.
.sub main :main
    $P0 = make(10)
    $P1 = make(20)
    $I0 = $P0()
    $I1 = $P1()
    $I2 = $P0()
    say $I0
    say $I1
    say $I2
.end

.sub make
    .param int step
    .lex 'step', step
    .const 'Sub' steps = 'steps'
    $P0 = newclosure steps
    .return ($P0)
.end

.sub steps :outer('make')
    .lex 'total', $I0
    $I0 = 0
  next:
    $I1 = find_lex 'step'
    $I0 += $I1
    .yield ($I0)
    goto next
.end
