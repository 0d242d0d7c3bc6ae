# A site that has seen only Booleans notices an Integer, a read-only Boolean and an override.

.sub main :main
    .local pmc flag
    flag = new 'Boolean'
    count(flag)
    flag = 7
    count(flag)
    $P0 = box 1
    setprop flag, '_ro', $P0
    count(flag)
    flag = box 0
    count(flag)
    $P0 = subclass 'Boolean', 'Contrary'
    flag = new $P0
    count(flag)
.end

.sub count
    .param pmc flag
    .local int turn, trues, falses
    turn = 0
    trues = 0
    falses = 0
  again:
    unless flag goto tested
    inc trues
  tested:
    $I0 = isfalse flag
    falses += $I0
    inc turn
    if turn < 50 goto again
    print trues
    print ' '
    say falses
.end

.namespace ['Contrary']

.sub get_bool :vtable
    .return (1)
.end
