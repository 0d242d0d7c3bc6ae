# A PMCList keeps numbers in order, and has two ends.

.macro refused(code)
    push_eh .$caught
    .code
    say 'allowed'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub main :main
    $P0 = new 'PMCList'
    $P0.'insert_by_number'(5)
    $P0.'insert_by_number'(1)
    $P0.'insert_by_number'(3)
    $P0.'unshift'(9)
    say $P0
    $P1 = pop $P0
    say $P1
    $P1 = shift $P0
    say $P1
    $P0 = new 'PMCList'
    .refused({$P1 = pop $P0})
.end
