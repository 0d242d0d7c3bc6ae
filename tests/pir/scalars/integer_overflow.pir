# An Integer that overflows becomes a BigInt, unless the overflow check is on.
.sub main :main
    $P0 = box 9223372036854775807
    $P9 = $P0 * 2
    show($P9)
    $P1 = $P0
    inc $P0
    show($P1)
    $P0 = box -9223372036854775807
    dec $P0
    show($P0)
    $P9 = neg $P0
    show($P9)
    $P9 = abs $P0
    show($P9)
    $P9 = $P0 - 1
    show($P9)
    errorson 2
    push_eh caught_1
    $P0 -= 1
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    show($P0)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
