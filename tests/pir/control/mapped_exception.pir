# `die` makes the class that its HLL maps Exception to.
.HLL 'tongue'
.sub main :main
    $P0 = get_class 'Exception'
    $P1 = subclass $P0, 'Complaint'
    $P2 = getinterp
    $P2.'hll_map'($P0, $P1)
    push_eh caught
    die 'no'
  caught:
    .get_results ($P3)
    $S0 = typeof $P3
    say $S0
    say $P3
.end
