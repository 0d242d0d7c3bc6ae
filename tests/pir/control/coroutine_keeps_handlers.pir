.sub main :main
    guarded()
    $I0 = count_eh
    say $I0
    guarded()
.end

.sub guarded
    push_eh caught
    .yield ()
    die 'inside'
  caught:
    .get_results ($P0)
    say $P0
    .yield ()
.end
