.sub main :main
    .const 'Sub' $P0 = 'double'
    $I0 = 21
    set_args '0', $I0
    $I0 = 0
    invokecc $P0
    get_results '0', $I1
    say $I1
.end

.sub double
    get_params '0', $I0
    $I0 *= 2
    set_returns '0', $I0
    returncc
.end
