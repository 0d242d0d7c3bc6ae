# Short-lived objects: N steps of a particle, in immutable vectors made by methods.

.sub main :main
    .param pmc argv
    .local int n, i
    .local pmc position, velocity, pull
    n = argv[1]
    $P0 = newclass 'Vector'
    addattribute $P0, 'x'
    addattribute $P0, 'y'
    position = vector(1.0, 0.0)
    velocity = vector(0.0, 1.0)
    i = 0
  loop:
    if i >= n goto done
    pull = position.'times'(-0.001)
    velocity = velocity.'plus'(pull)
    $P0 = velocity.'times'(0.001)
    position = position.'plus'($P0)
    inc i
    goto loop
  done:
    $N0 = position.'dot'(position)
    $N0 *= 1000000.0
    $I0 = $N0
    say $I0
.end

.sub vector
    .param pmc x
    .param pmc y
    $P0 = new 'Vector'
    setattribute $P0, 'x', x
    setattribute $P0, 'y', y
    .return ($P0)
.end

.namespace ['Vector']

.sub parts :method
    $P0 = getattribute self, 'x'
    $P1 = getattribute self, 'y'
    .return ($P0, $P1)
.end

.sub plus :method
    .param pmc other
    ($N0, $N1) = self.'parts'()
    ($N2, $N3) = other.'parts'()
    $N0 += $N2
    $N1 += $N3
    .tailcall vector($N0, $N1)
.end

.sub times :method
    .param num factor
    ($N0, $N1) = self.'parts'()
    $N0 *= factor
    $N1 *= factor
    .tailcall vector($N0, $N1)
.end

.sub dot :method
    .param pmc other
    ($N0, $N1) = self.'parts'()
    ($N2, $N3) = other.'parts'()
    $N0 *= $N2
    $N1 *= $N3
    $N0 += $N1
    .return ($N0)
.end
