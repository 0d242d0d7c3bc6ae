# A Key cannot be pushed onto its own chain.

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
    $P0 = new 'Key'
    $P1 = new 'Key'
    push $P0, $P1
    .refused({push $P1, $P0})
.end
