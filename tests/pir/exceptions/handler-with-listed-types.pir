# A handler made with a key of types catches those and no other.

.sub main :main
    $I0 = 0
  again:
    push_eh outer
    $I1 = 60 + $I0
    $S0 = guarded($I1)
    say $S0
    goto next
  outer:
    say 'passed on'
  next:
    pop_eh
    inc $I0
    if $I0 < 3 goto again
.end

.sub guarded
    .param int type
    $P0 = new 'ExceptionHandler', [60; 62]
    set_label $P0, caught
    push_eh $P0
    $P1 = new 'Exception'
    $P1['type'] = type
    throw $P1
  caught:
    .get_results ($P1)
    .return ('caught')
.end
