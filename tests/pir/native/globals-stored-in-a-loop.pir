# A cached store of a global still nests a namespace, and makes the path that it needs.

.sub main :main
    .local int turn
  again:
    $P0 = box turn
    if turn != 25 goto store
    $P0 = new 'NameSpace'
    $P1 = box 'inside'
    $P0['name'] = $P1
  store:
    set_global 'place', $P0
    set_hll_global ['Deep'; 'Down'], 'place', $P0
    if turn != 25 goto next
    $P1 = get_global ['place'], 'name'
    say $P1
  next:
    inc turn
    if turn < 30 goto again
    $P0 = get_hll_global ['Deep'; 'Down'], 'place'
    say $P0
.end
