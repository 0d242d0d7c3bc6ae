# A null element does not exist, and an Undef is not defined.

.sub main :main
    $P0 = new 'ResizablePMCArray'
    $P1 = new 'Undef'
    $P0[1] = $P1
    $P0[2] = 0
    $I9 = -4
  next:
    $I0 = exists $P0[$I9]
    $I1 = defined $P0[$I9]
    print $I0
    say $I1
    inc $I9
    if $I9 < 4 goto next
.end
