# Numbers concatenate and repeat as text.
.sub main :main
    $P0 = box 12
    $P9 = concat $P0, '!'
    show($P9)
    $P9 = repeat $P0, 2
    show($P9)
    $S9 = substr $P0, 1, 1
    say $S9
    $P0 = -255
    $S9 = $P0.'get_as_base'(16)
    say $S9
    push_eh caught_1
    $P0.'get_as_base'(37)
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 .= 'x'
    show($P0)
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
