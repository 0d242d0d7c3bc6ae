# Integer, Float and Undef take the type of what is stored in them. String and Boolean keep theirs.
.sub main :main
    $P0 = new 'Undef'
    $I9 = defined $P0
    say $I9
    $P0 = 1
    show($P0)
    $P0 = 1.5
    show($P0)
    $P0 = 'x'
    show($P0)
    $P0 = 2
    show($P0)
    $P0 = new 'Boolean'
    $P0 = 'x'
    show($P0)
    $P0 = '0'
    show($P0)
    $P0 += 0.5
    show($P0)
    $P0 = box 1
    $P1 = box 2.5
    setref $P0, $P1
    show($P0)
    assign $P0, $P1
    show($P0)
    $P2 = box 'x'
    assign $P2, $P1
    show($P2)
    $P1 = new 'Undef'
    assign $P2, $P1
    $S9 = typeof $P2
    say $S9
.end

.sub show
    .param pmc value
    $S0 = typeof value
    print $S0
    print ' '
    say value
.end
