.include 'check.pir'

.sub main :main
    $P0 = split ',', 'a,b'
    $P1 = new 'Hash'
    $P1['key'] = 'value'
    f(0, $P0 :flat, 1, $P0 :flat, $P1 :flat :named)
    ($S0, $P2 :slurpy) = gives($P0)
    $I0 = elements $P2
    show($S0, $I0)
    $P3 = box 1
    .refused({ f($P3 :flat) })
.end

.sub f
    .param pmc items :slurpy
    .param string value :named('key')
    show(items :flat, value)
.end

.sub gives
    .param pmc items
    .return (items :flat, items :flat)
.end
