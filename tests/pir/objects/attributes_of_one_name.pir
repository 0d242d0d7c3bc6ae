# A class and its parent each keep their own attribute of one name; a hash sets the nearest.
.sub main :main
    $P0 = newclass 'Parent'
    addattribute $P0, 'x'
    $P1 = subclass $P0, 'Child'
    addattribute $P1, 'x'
    $P2 = $P1.'new'('x' => 'near')
    $P3 = box 'far'
    setattribute $P2, ['Parent'], 'x', $P3
    $P4 = clone $P2
    $P3 = 'changed'
    $P5 = getattribute $P4, 'x'
    say $P5
    $P5 = getattribute $P4, ['Parent'], 'x'
    say $P5
    push_eh absent
    $P5 = getattribute $P4, 'y'
  absent:
    .get_results ($P6)
    say $P6
.end
