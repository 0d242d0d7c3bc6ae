.sub main :main
    $I0 = 5
    $P0 = new 'ParrotInterpreter'
    runinterp $P0, inside
    say $I0
    .return ()
  inside:
    $I0 = 6
    say $I0
    end
.end
