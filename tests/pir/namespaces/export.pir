.sub main :main
    $P0 = get_namespace ['Tools']
    $P1 = new 'Exporter'
    $P1.'import'('source' => $P0, 'globals' => 'hammer')
    hammer()
    $P2 = new 'Hash'
    $P2['saw'] = 'cut'
    $P3 = get_namespace
    $P0.'export_to'($P3, $P2)
    $P4 = find_name 'cut'
    $P4()
    $P4 = find_name 'saw'
    $I0 = isnull $P4
    say $I0
.end
.namespace ['Tools']
.sub hammer
    say 'bang'
.end
.sub saw
    say 'rasp'
.end
