# An int key is the same as the string that it prints as, and no other.

.sub main :main
    $P0 = new 'Hash'
    $P0[1] = 'a'
    $P0['1'] = 'b'
    $P0['01'] = 'c'
    $P0['-0'] = 'd'
    $P0[0] = 'e'
    $P0['-'] = 'f'
    $P0['-9223372036854775808'] = 'g'
    $P0['9223372036854775808'] = 'h'
    $P0['1.0'] = 'i'
    show_keys($P0)
    $S0 = $P0[1]
    say $S0
    $I0 = 1 << 63
    $S0 = $P0[$I0]
    say $S0
    $P1 = box 0
    $S0 = $P0[$P1]
    say $S0
    $P1 = iter $P0
    $P1 = shift $P1
    $P2 = $P1.'key'()
    $S0 = typeof $P2
    say $S0
    $P2 = $P1.'value'()
    say $P2
.end

.sub show_keys
    .param pmc hash
    $P0 = iter hash
  next:
    unless $P0 goto done
    $S0 = shift $P0
    print $S0
    print ';'
    goto next
  done:
    say ''
.end
