.sub main :main
  next:
    $I0 = squares()
    say $I0
    if $I0 < 16 goto next
.end

.sub squares
  next:
    $I0 = naturals()
    $I0 *= $I0
    .yield ($I0)
    goto next
.end

.sub naturals
    $I0 = 0
  next:
    inc $I0
    .yield ($I0)
    goto next
.end
