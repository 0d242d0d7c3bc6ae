# A store that is repeated after its loop is not dead, since the next turn reads it.

.sub main :main
    .local int round
    round = 0
  again:
    entered_in_the_middle(round)
    stored_on_some_turns()
    inc round
    if round < 3 goto again
.end

.sub entered_in_the_middle
    .param int skips
    .local int turn, unused
    .local num kept, total
    .lex 'kept', kept
    turn = 0
    if skips goto middle
  top:
    unused = skips + 1
  middle:
    total = find_lex 'kept'
    inc total
    store_lex 'kept', total
    inc turn
    if turn < 10 goto top
    store_lex 'kept', total
    say total
.end

.sub stored_on_some_turns
    .local int turn, kept, total
    .lex 'kept', kept
    turn = 0
  top:
    inc turn
    total = find_lex 'kept'
    $I0 = turn & 1
    if $I0 goto next
    inc total
    store_lex 'kept', total
    if turn >= 10 goto done
  next:
    $I1 = turn + 1
    goto top
  done:
    store_lex 'kept', total
    say total
.end
