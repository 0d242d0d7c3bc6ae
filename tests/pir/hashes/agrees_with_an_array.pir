# Seeded stores and deletes leave a Hash with what a plain array has.

.sub main :main
    .local pmc hash, model
    .local int seed, step, slot, errors
    hash = new 'Hash'
    model = new 'FixedIntegerArray', 60
    seed = 1
    step = 0
    errors = 0
  next:
    seed *= 48271
    seed %= 2147483647
    slot = seed % 60
    $S0 = slot
    if slot < 30 goto named
    $S0 = concat 'k', $S0
  named:
    $I0 = hash[$S0]
    $I1 = model[slot]
    $I0 = $I0 != $I1
    errors += $I0
    $I0 = seed % 7
    if $I0 < 3 goto remove
    hash[$S0] = seed
    model[slot] = seed
    goto stepped
  remove:
    delete hash[$S0]
    model[slot] = 0
  stepped:
    inc step
    if step < 2000 goto next
    say errors
    $I0 = elements hash
    say $I0
.end
