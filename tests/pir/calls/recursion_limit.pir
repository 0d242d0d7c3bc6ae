# The limit counts every frame, the main sub's too.
.sub main :main
    .param pmc arguments
    $P0 = getinterp
    $I0 = $P0.'recursion_limit'(10)
    say $I0
    $I0 = deepest(2)
    say $I0
.end

.sub deepest
    .param int depth
    push_eh full
    $I0 = depth + 1
    depth = deepest($I0)
  full:
    .return (depth)
.end
