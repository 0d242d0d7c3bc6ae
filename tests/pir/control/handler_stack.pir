.include 'check.pir'

.sub main :main
    push_eh caught
    $P0 = new 'ExceptionHandler', 1
    set_label $P0, never
    push_eh $P0
    $P1 = get_context
    $P1 = getattribute $P1, 'handlers'
    $I0 = elements $P1
    die 'up'
  never:
    say 'never'
  caught:
    .get_results ($P2)
    $I1 = count_eh
    pop_upto_eh $P2
    $I2 = count_eh
    pop_eh
    show($I0, $I1, $I2)
    .refused({ unbalanced() })
.end

.sub unbalanced
    pop_eh
.end
