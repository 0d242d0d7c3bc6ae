# A continuation passes values to `.get_results`, and can be entered again after its sub returned.
.sub main :main
    .local int turns
    turns = 0
    ($P0, $S0) = mark()
    say $S0
    inc turns
    if turns == 3 goto done
    $P1 = clone $P0
    $P1(turns)
  done:
    $P1 = $P0.'caller'()
    say $P1
.end

.sub mark
    $P0 = new 'Continuation'
    set_label $P0, again
    .return ($P0, 'first')
  again:
    .get_results ($S0)
    .return ($P0, $S0)
.end
