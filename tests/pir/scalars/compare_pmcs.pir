# The left PMC decides how two are compared, unless the op names a type.
.sub main :main
    $P0 = box 10
    $P1 = box '9'
    $P2 = box 10.5
    $I9 = cmp $P0, $P1
    say $I9
    $I9 = cmp $P1, $P0
    say $I9
    $I9 = cmp_num $P1, $P0
    say $I9
    $I9 = cmp_str $P0, $P1
    say $I9
    $I9 = iseq $P0, $P2
    say $I9
    $I9 = iseq $P2, $P0
    say $I9
    $I9 = 1
    eq_num $P0, $P2, taken_1
    $I9 = 0
  taken_1:
    say $I9
    $I9 = 1
    lt_str $P0, $P1, taken_2
    $I9 = 0
  taken_2:
    say $I9
    $I9 = 1
    ge_num $P0, $P1, taken_3
    $I9 = 0
  taken_3:
    say $I9
    $P3 = clone $P0
    $I9 = issame $P0, $P3
    say $I9
    $I9 = 1
    ne_addr $P0, $P3, taken_4
    $I9 = 0
  taken_4:
    say $I9
    $I9 = isge $P0, $P3
    say $I9
.end
