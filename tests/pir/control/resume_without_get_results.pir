# An exception that the handler already holds can be resumed too.
.sub main :main
    $P0 = new 'Exception'
    push_eh caught
    throw $P0
    say 'resumed'
    .return ()
  caught:
    say 'caught'
    $P1 = $P0['resume']
    $P1()
.end
