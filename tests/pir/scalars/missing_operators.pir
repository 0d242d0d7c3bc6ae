# An operator that a type lacks looks for a multi. The null PMC has none.
.sub main :main
    $P0 = new 'Undef'
    $P1 = box 1
    push_eh caught_1
    $P2 = $P0 * $P1
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_2
    $P0 += 1
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_3
    $I0 = cmp $P0, $P1
    say 'no error'
  caught_3:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_4
    inc $P0
    say 'no error'
  caught_4:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = new 'Null'
    $I9 = isnull $P0
    say $I9
    push_eh caught_5
    $P0 -= $P1
    say 'no error'
  caught_5:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_6
    assign $P0, $P1
    say 'no error'
  caught_6:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_7
    $I0 = istrue $P0
    say 'no error'
  caught_7:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_8
    $S0 = typeof $P0
    say 'no error'
  caught_8:
    .get_results ($P8)
    pop_eh
    say $P8
.end
