# A coroutine that throws out of itself is resumed, by the exception, where it threw.
.sub main :main
    push_eh caught
    $I0 = steps()
    say $I0
    $I0 = steps()
    say $I0
    exit 0
  caught:
    .get_results ($P0)
    pop_eh
    $P0 = $P0['resume']
    $P0()
.end

.sub steps
    die 'first'
    .yield (1)
    .yield (2)
.end
