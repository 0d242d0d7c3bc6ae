# A role's methods can be left out or renamed, and otherwise must not clash.
.sub main :main
    $P0 = new 'Hash'
    $P0['name'] = 'Loud'
    $P1 = new 'Role', $P0
    $P2 = newclass 'Dog'
    push_eh clash
    addrole $P2, $P1
  clash:
    .get_results ($P3)
    pop_eh
    say $P3
    $P4 = split ' ', 'speak'
    $P5 = new 'Hash'
    $P5['speak'] = 'shout'
    $P2.'add_role'($P1, 'exclude_method' => $P4, 'alias_method' => $P5)
    $P6 = new $P2
    $P6.'speak'()
    $P6.'shout'()
    $I0 = does $P6, 'Loud'
    say $I0
.end
.namespace ['Loud']
.sub speak :method
    say 'WOOF'
.end
.namespace ['Dog']
.sub speak :method
    say 'woof'
.end
