# A resumable exception can hand values out of a deep walk, one at a time.
.sub main :main
    push_eh taken
    walk(3)
    say 'end'
    .return ()
  taken:
    .get_results ($P0)
    $P1 = $P0['payload']
    print $P1
    $P2 = $P0['resume']
    $P2()
.end

.sub walk
    .param int n
    unless n goto done
    $I0 = n - 1
    walk($I0)
    $P0 = new 'Exception'
    $P0['payload'] = n
    throw $P0
    walk($I0)
  done:
.end
