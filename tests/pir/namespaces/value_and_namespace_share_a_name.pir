.sub main :main
    $P0 = get_global 'Both'
    $S0 = typeof $P0
    say $S0
    $P0 = box 7
    set_global 'Both', $P0
    $P0 = get_global 'Both'
    say $P0
    $P0 = get_global ['Both'], 'inner'
    $P0()
    $P1 = get_namespace ['Both']
    $P2 = $P1.'get_name'()
    $S0 = join '::', $P2
    say $S0
.end
.namespace ['Both']
.sub inner
    say 'inner'
.end
