# Unlike a class, a role can take a name that is in use.
.sub main :main
    $P0 = new 'Hash'
    $P0['name'] = 'Twice'
    $P1 = new 'Role', $P0
    $P2 = new 'Role', $P0
    $P3 = get_class 'Twice'
    $I0 = issame $P2, $P3
    say $I0
    push_eh taken
    $P4 = newclass 'Twice'
  taken:
    .get_results ($P5)
    say $P5
.end
