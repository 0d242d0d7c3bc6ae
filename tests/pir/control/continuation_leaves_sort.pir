# A jump can leave a built-in operation that called PIR.
.sub main :main
    $P0 = new 'Continuation'
    set_label $P0, out
    set_global 'out', $P0
    $P1 = new 'FixedPMCArray', 2
    $P1[0] = 2
    $P1[1] = 1
    .const 'Sub' compare = 'compare'
    $P1.'sort'(compare)
    say 'sorted'
  out:
    say 'left'
.end

.sub compare
    $P0 = get_global 'out'
    $P0()
.end
