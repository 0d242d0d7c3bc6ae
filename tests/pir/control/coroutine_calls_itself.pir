.sub main :main
    $I0 = again(2)
    say $I0
.end

.sub again
    .param int n
    unless n goto done
    $I0 = n - 1
    $I0 = again($I0)
    n += $I0
  done:
    .yield (n)
.end
