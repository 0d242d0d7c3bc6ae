.sub main :main
    .const 'Sub' count = 'count'
    count()
    $P0 = clone count
    count()
    count()
    $P0()
.end

.sub count
    $I0 = 0
  next:
    inc $I0
    say $I0
    .yield ()
    goto next
.end
