# A tree-walking evaluator: recursive, polymorphic method calls on boxed values, N times over one tree.

.sub main :main
    .param pmc argv
    .local int n, i, total
    .local pmc tree
    n = argv[1]
    $P0 = newclass 'Node'
    addattribute $P0, 'left'
    addattribute $P0, 'right'
    $P1 = subclass $P0, 'Sum'
    $P1 = subclass $P0, 'Larger'
    $P1 = subclass $P0, 'Literal'
    $P1 = subclass $P0, 'Input'
    tree = build(8, 5)
    total = 0
    i = 0
  loop:
    if i >= n goto done
    $I0 = i % 100
    $I0 = tree.'value'($I0)
    total += $I0
    inc i
    goto loop
  done:
    say total
.end

.sub build
    .param int depth
    .param int seed
    .local pmc node
    seed *= 16807
    seed %= 2147483647
    $I0 = seed % 3
    if depth > 0 goto branch
    node = new 'Input'
    if $I0 == 0 goto done
    node = new 'Literal'
    $I0 = seed % 50
    $P0 = box $I0
    setattribute node, 'left', $P0
    goto done
  branch:
    node = new 'Larger'
    if $I0 == 0 goto children
    node = new 'Sum'
  children:
    dec depth
    $P0 = build(depth, seed)
    setattribute node, 'left', $P0
    inc seed
    $P0 = build(depth, seed)
    setattribute node, 'right', $P0
  done:
    .return (node)
.end

.namespace ['Sum']
.sub value :method
    .param pmc input
    $P0 = getattribute self, 'left'
    $P0 = $P0.'value'(input)
    $P1 = getattribute self, 'right'
    $P1 = $P1.'value'(input)
    $P2 = $P0 + $P1
    .return ($P2)
.end

.namespace ['Larger']
.sub value :method
    .param pmc input
    $P0 = getattribute self, 'left'
    $P0 = $P0.'value'(input)
    $P1 = getattribute self, 'right'
    $P1 = $P1.'value'(input)
    if $P0 > $P1 goto left
    .return ($P1)
  left:
    .return ($P0)
.end

.namespace ['Literal']
.sub value :method
    .param pmc input
    $P0 = getattribute self, 'left'
    .return ($P0)
.end

.namespace ['Input']
.sub value :method
    .param pmc input
    .return (input)
.end
