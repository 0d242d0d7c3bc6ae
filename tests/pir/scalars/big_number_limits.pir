# A result past the limit of a big number is refused before it is calculated.
.sub main :main
    $P0 = new 'BigInt'
    $P0 = 3
    push_eh caught_1
    $P0.'pow'(100000000000)
    say 'no error'
  caught_1:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_2
    $P0.'pow'(-1)
    say 'no error'
  caught_2:
    .get_results ($P8)
    pop_eh
    say $P8
    $N0 = 'Inf'
    push_eh caught_3
    $P0 = $N0
    say 'no error'
  caught_3:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = new 'BigNum'
    push_eh caught_4
    $P0 = '1e999999999999'
    say 'no error'
  caught_4:
    .get_results ($P8)
    pop_eh
    say $P8
    $P0 = 10
    push_eh caught_5
    $P0.'pow'(2000000000)
    say 'no error'
  caught_5:
    .get_results ($P8)
    pop_eh
    say $P8
    push_eh caught_6
    $P0.'pow'(9223372036854775807)
    say 'no error'
  caught_6:
    .get_results ($P8)
    pop_eh
    say $P8
.end
