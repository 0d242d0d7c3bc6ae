# `rethrow` goes on to the next handler, whether or not the last one was removed.
.sub main :main
    push_eh outer
    popped()
  outer:
    .get_results ($P0)
    say $P0
.end

.sub popped
    push_eh caught
    kept()
  caught:
    .get_results ($P0)
    pop_eh
    say 'popped'
    rethrow $P0
.end

.sub kept
    push_eh caught
    die 'up'
  caught:
    .get_results ($P0)
    say 'kept'
    rethrow $P0
.end
