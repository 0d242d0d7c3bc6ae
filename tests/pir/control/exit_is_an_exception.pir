.include 'check.pir'

.sub main :main
    push_eh caught
    exit 3
  caught:
    .get_results ($P0)
    pop_eh
    $I0 = $P0['exit_code']
    $I1 = $P0['severity']
    show($I0, $I1)
    exit 0
    say 'never'
.end
