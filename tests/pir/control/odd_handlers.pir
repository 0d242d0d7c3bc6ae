# What is not a usable handler is passed over.
.sub main :main
    push_eh caught
    null $P0
    push_eh $P0
    $P0 = box 1
    push_eh $P0
    $P0 = new 'ExceptionHandler'
    push_eh $P0
    .const 'Sub' $P2 = 'main'
    push_eh $P2
    die 'up'
  caught:
    .get_results ($P1)
    say $P1
.end
