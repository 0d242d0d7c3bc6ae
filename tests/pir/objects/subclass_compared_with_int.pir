.sub main :main
    compare('Integer', 'Count')
    compare('Float', 'Amount')
    compare('String', 'Word')
    compare('Integer', 'Largest')
.end

.sub compare
    .param string parent
    .param string name
    $P0 = subclass parent, name
    $P1 = new name
    $P1 = 10
    print name
    unless $P1 == 10 goto unequal
    print ' equal'
  unequal:
    unless $P1 > 9 goto not_above
    print ' above 9'
  not_above:
    unless $P1 > 11 goto done
    print ' above 11'
  done:
    print "\n"
.end

.namespace ['Largest']

.sub cmp :vtable
    .param pmc other
    .return (1)
.end
