.sub main :main
    $P0 = load_bytecode 'announce.pbc'
    $P1 = load_bytecode 'announce.pbc'
    $I0 = issame $P0, $P1
    say $I0
    $I0 = $P0.'is_initialized'('load')
    say $I0
    $P2 = $P0.'single_sub_by_tag'('load')
    $P2()
    $P0.'mark_initialized'('load')
    $I0 = $P1.'is_initialized'('load')
    say $I0
.end
