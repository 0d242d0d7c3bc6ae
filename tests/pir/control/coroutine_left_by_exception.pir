# An exception that leaves a coroutine ends it, unless the exception is resumed.
.sub main :main
    .local pmc e, first, second
    $P0 = get_global 'source'
    first = clone $P0
    second = clone $P0
    $I0 = first()
    push_eh ended
    $I0 = first()
  ended:
    .get_results (e)
    pop_eh
    say e
    push_eh refused
    $I0 = first()
    say $I0
  refused:
    .get_results (e)
    pop_eh
    say e

    $I0 = second()
    push_eh resumed
    $I0 = second()
    say $I0
    $I0 = second()
    say $I0
    .return ()
  resumed:
    .get_results (e)
    $P0 = e['resume']
    $P0()
.end

.sub source
    .yield (1)
    die 'halfway'
    .yield (2)
    .yield (3)
.end
