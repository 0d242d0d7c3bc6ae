# splice replaces a range, whichever end is nearer.

.sub main :main
    try(0, 0, 'x y')
    try(0, 3, 'x')
    try(1, 1, '')
    try(4, 1, '')
    try(2, 1, 'x y z')
    try(-2, 9, 'x')
    try(9, 0, 'x')
    $P0 = split ' ', 'a b'
    $P1 = new 'ResizablePMCArray'
    $P1.'append'($P0)
    $P1.'append'($P1)
    show($P1)
    assign $P1, $P0
    show($P1)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end

.sub try
    .param int start
    .param int count
    .param string items
    $P0 = new 'ResizablePMCArray'
    $P1 = split ' ', 'a b c d e f'
    $P0.'append'($P1)
    $P1 = split ' ', items
    splice $P0, $P1, start, count
    show($P0)
.end
