# Yields come back to the call; only the last return goes to the continuation.
.sub main :main
    .const 'Sub' two = 'two'
    $P0 = new 'Continuation'
    set_label $P0, finished
  next:
    .begin_call
    .call two, $P0
    .get_result $I0
    .end_call
    say $I0
    goto next
  finished:
    say 'finished'
.end

.sub two
    .yield (1)
    .yield (2)
.end
