.sub squares :immediate :anon
    $P0 = new 'ResizableIntegerArray'
    push $P0, 1
    push $P0, 4
    push $P0, 9
    .return ($P0)
.end

.sub main :main
    .const 'Sub' table = 'squares'
    $S0 = typeof table
    say $S0
    $S0 = join ' ', table
    say $S0
.end
