.sub main :main
    load_bytecode 'announce.pbc'
    load_bytecode 'announce.pir'
    $S0 = from_library()
    say $S0
.end
