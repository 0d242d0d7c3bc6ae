# Inf and NaN spread to a result that can hold them, and cannot be rounded to an int.
.sub main :main
    $N0 = 'NaN'
    $N1 = '-Inf'
    push_eh caught_1
    $I0 = floor $N0
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_2
    $I0 = ceil $N1
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = box 1
    $P9 = fdiv $P0, $N0
    show($P9)
    $P9 = fdiv $P0, $N1
    show($P9)
    $P9 = mod $P0, $N1
    show($P9)
    $P0 = new 'Complex'
    $P0 = '1+i'
    $P9 = $P0 + $N0
    show($P9)
    $P0['imag'] = $N1
    show($P0)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
