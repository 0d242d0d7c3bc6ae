.sub main :main
    $P0 = compreg 'tiny'
    $I0 = isnull $P0
    say $I0
    load_language 'tiny'
    load_language 'tiny'
    $P0 = compreg 'tiny'
    say $P0
    load_bytecode 'part.pbc'
.end
