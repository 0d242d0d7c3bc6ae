.sub main :main
    $P0 = new 'ResizableIntegerArray'
    local_branch $P0, outer
    $I0 = set_addr done
    jump $I0
  outer:
    say 'outer'
    local_branch $P0, inner
    local_return $P0
  inner:
    say 'inner'
    local_return $P0
  done:
    say 'done'
.end
