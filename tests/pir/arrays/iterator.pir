# An iterator sees the length that the array had, and can go backward.

.include 'iterator.pasm'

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
    $P0 = split ' ', 'a b c'
    $P1 = iter $P0
  forward:
    $S0 = shift $P1
    push $P0, $S0
    if $P1 goto forward
    show($P0)
    .refused({$P2 = shift $P1})
    $P1 = .ITERATE_FROM_END
    $S0 = pop $P1
    $P2 = clone $P1
    $S0 = pop $P1
    say $S0
    $S0 = pop $P2
    say $S0
    $I0 = elements $P1
    say $I0
    $S0 = $P1[-1]
    say $S0
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end
