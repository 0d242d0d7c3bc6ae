# A handler that captured a coroutine's frame still works when another frame resumes it.
.sub main :main
    guarded()
    deeper(3)
    say 'done'
.end

.sub deeper
    .param int depth
    dec depth
    if depth goto more
    guarded()
    say 'back in deeper'
    .return ()
  more:
    deeper(depth)
.end

.sub guarded
    $P0 = new 'ExceptionHandler'
    set_label $P0, caught
    push_eh $P0
    .yield ()
    die 'inside'
  caught:
    .get_results ($P1)
    $I0 = defined $P0
    say $P1
    .yield ()
.end
