# A negative int in a register looks like an address at the very top of memory to the collector.
.sub main :main
    .local int negative, count
    negative = -16
    count = 0
  again:
    $P0 = box count
    inc count
    if count < 100 goto again
    say negative
.end
