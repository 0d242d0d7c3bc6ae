.include 'check.pir'

.sub main :main
    .annotate 'line', 7
    $P0 = get_hll_global ['Inner'], 'look'
    $P0()
.end

.namespace ['Inner']
.sub look
    .local pmc interp
    interp = getinterp
    $P0 = interp['sub']
    $P1 = interp['sub'; 1]
    $P2 = interp['namespace']
    $P3 = interp['annotations'; 1]
    $P3 = $P3['line']
    $P4 = interp['lexpad']
    $I0 = isnull $P4
    show($P0, $P1, $P2, $P3, $I0)
    .refused({ $P0 = interp['sub'; 2] })
    .refused({ $P0 = interp['outer'] })
    .refused({ $P0 = interp['colour'] })
.end
