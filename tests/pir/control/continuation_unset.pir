.include 'check.pir'

.sub main :main
    $P0 = new 'Continuation'
    $I0 = defined $P0
    set_label $P0, target
    $I1 = defined $P0
    $P1 = new 'Continuation', $P0
    show($I0, $I1)
    $P1()
    say 'skipped'
  target:
    say 'arrived'
.end
