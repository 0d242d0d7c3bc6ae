.include 'check.pir'

.sub main :main
    $P0 = annotations
    $I0 = elements $P0
    .annotate 'file', 'a.src'
    .annotate 'line', 1
    $P1 = annotations 'line'
    .annotate 'line', 2
    $P0 = annotations
    $P2 = $P0['file']
    $P3 = $P0['line']
    $P4 = annotations 'column'
    $I1 = isnull $P4
    show($I0, $P1, $P2, $P3, $I1)
.end
