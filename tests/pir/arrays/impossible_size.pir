# An array too large to allocate is an error that leaves it as it was.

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
    $P0 = new 'ResizableIntegerArray'
    push $P0, 1
    .refused({$P0[9223372036854775807] = 1})
    .refused({$P0 = 1000000000000})
    say $P0
.end
