.sub main :main
    $P0 = newclass 'Fixed'
    $P1 = new $P0
    addattribute $P0, 'late'
.end
