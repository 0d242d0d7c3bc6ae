# A Complex reads text, has keyed parts and combines with real numbers.
.sub main :main
    $P0 = new 'Complex'
    $P0 = '3 - 4j'
    $P1 = box 2
    $P9 = $P0 * $P0
    show($P9)
    $P9 = $P0 / $P1
    show($P9)
    $P9 = $P1 - $P0
    show($P9)
    $P9 = abs $P0
    show($P9)
    $N9 = $P0['imag']
    say $N9
    $P0[0] = 0.1234567
    show($P0)
    $P0['real'] = 12345678.0
    show($P0)
    $P0 = '-i'
    show($P0)
    push_eh caught_1
    $P0 = '1 * i'
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_2
    $N0 = $P0[2]
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_3
    $N0 = $P0['re']
    say 'no error'
  caught_3:
    .get_results ($P8)
    pop_eh
    say $P8
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
