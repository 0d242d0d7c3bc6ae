# What cannot fit is refused before any memory is used.

.macro refused(statement)
    push_eh .$caught
    .statement
    say 'accepted'
    goto .$done
  .label $caught:
    .get_results ($P9)
    say $P9
  .label $done:
    pop_eh
.endm

.sub main :main
    $I1 = 0x7FFFFFFFFFFFFFFF
    .refused({$S0 = repeat 'a', $I1})
    .refused({format('%5000000000d', 1)})
    .refused({format('%.2000f', 1)})
    .refused({format('100%')})
.end

.sub format
    .param string layout
    .param pmc values :slurpy
    $S0 = sprintf layout, values
    say $S0
.end
