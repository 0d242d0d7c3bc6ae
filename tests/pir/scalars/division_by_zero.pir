# Each type names a division by zero in its own way.
.sub main :main
    $P0 = box 1
    push_eh caught_1
    $P1 = $P0 / 0
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_2
    $P0 %= 0
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = 1.5
    push_eh caught_3
    fdiv $P0, 0
    say 'no error'
  caught_3:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_4
    $P0 %= 0
    say 'no error'
  caught_4:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = new 'BigInt'
    push_eh caught_5
    $P0 /= 0
    say 'no error'
  caught_5:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = new 'BigNum'
    push_eh caught_6
    $P0 /= 0
    say 'no error'
  caught_6:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = new 'Complex'
    push_eh caught_7
    $P0 /= 0
    say 'no error'
  caught_7:
    .get_results ($P8)
    pop_eh
    say $P8
.end
