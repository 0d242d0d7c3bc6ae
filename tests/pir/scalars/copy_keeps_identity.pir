# `copy` and `morph` change a PMC for everything that refers to it.
.sub main :main
    $P0 = box 1
    $P1 = $P0
    $P2 = new 'Complex'
    $P2 = '1+2i'
    copy $P0, $P2
    $P2 *= 2
    show($P1)
    show($P2)
    $P3 = get_class 'Float'
    morph $P0, $P3
    show($P1)
    null $P0
    push_eh caught_1
    copy $P0, $P1
    say 'no error'
  caught_1:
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
