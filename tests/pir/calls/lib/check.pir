# Runs a statement, and prints the message of what it throws.
.macro refused(statement)
    push_eh .$caught
    .statement
    say 'no error'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub show
    .param pmc items :slurpy
    $S0 = join ' ', items
    say $S0
.end
