# sort keeps equal elements in order.

.sub main :main
    $P0 = split ' ', 'ccc b aa c a bb'
    $P1 = get_global 'by_length'
    $P0.'sort'($P1)
    show($P0)
    $P0.'sort'()
    show($P0)
    $P0 = new 'FixedFloatArray', 3
    $P0[0] = 'NaN'
    $P0[1] = 2.5
    $P0.'sort'()
    show($P0)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end

.sub by_length
    .param string a
    .param string b
    $I0 = length a
    $I1 = length b
    $I0 -= $I1
    .return ($I0)
.end
