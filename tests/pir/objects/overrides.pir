# Overrides are chosen by the types of the operands, and one added later takes effect.
.sub main :main
    $P0 = newclass 'Thing'
    $P1 = new $P0
    $S0 = $P1[3]
    say $S0
    $S0 = $P1['name']
    say $S0
    $P1[4] = 5
    $P2 = $P1 + 2
    say $P2
    $P1('called')
    .const 'Sub' size = 'size'
    $P0.'add_vtable_override'('elements', size)
    $I0 = elements $P1
    say $I0
    push_eh absent
    $N0 = $P1
  absent:
    .get_results ($P3)
    say $P3
.end
.sub size
    .param pmc thing
    .return (12)
.end
.namespace ['Thing']
.sub get_string_keyed_int :vtable
    .param int index
    .return ('by index')
.end
.sub get_string_keyed :vtable
    .param pmc key
    $S0 = typeof key
    .return ($S0)
.end
.sub set_integer_keyed :vtable
    .param pmc key
    .param int value
    $I0 = key
    $I0 += value
    say $I0
.end
.sub add_int :vtable
    .param int other
    .param pmc destination
    other += 40
    .return (other)
.end
.sub invoke :vtable
    .param string text
    say text
.end
