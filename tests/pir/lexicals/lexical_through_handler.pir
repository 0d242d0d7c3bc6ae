# A handler sees the lexicals that an inner sub stored before it threw.
.sub main :main
    .lex 'state', $S0
    $S0 = 'before'
    push_eh caught
    block()
  caught:
    .get_results ($P0)
    say $S0
.end

.sub block :outer('main')
    store_lex 'state', 'after'
    die 'out'
.end
