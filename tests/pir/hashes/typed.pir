# A Hash can have int or PMC keys, and int or string values.

.include 'datatypes.pasm'
.include 'hash_key_type.pasm'

.macro refused(code)
    push_eh .$caught
    .code
    say 'allowed'
    goto .$done
  .label $caught:
    .get_results ($P99)
    say $P99
  .label $done:
    pop_eh
.endm

.sub main :main
    $P0 = new 'Hash'
    $P0 = .Hash_key_type_int
    $P0.'set_value_type'(.DATATYPE_INTVAL)
    $P0['07'] = 2.9
    $S0 = $P0[7]
    say $S0
    $P0 = new 'Hash'
    $P0.'set_key_type'(.Hash_key_type_PMC)
    $P1 = box 1
    $P2 = box '1'
    $P0[$P1] = 'int'
    $P0[$P2] = 'string'
    $P1 = box 1
    $S0 = $P0[$P1]
    say $S0
    $I0 = elements $P0
    say $I0
    .refused({$P0 = 99})
.end
