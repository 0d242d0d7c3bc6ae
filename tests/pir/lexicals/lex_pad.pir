.include 'check.pir'

.sub main :main
    .lex 'a', $P0
    .lex 'n', $N0
    $P0 = box 1
    $N0 = 1.5
    change()
    show($P0, $N0)
.end

.sub change
    .local pmc pad
    $P0 = getinterp
    pad = $P0['lexpad'; 1]
    $P1 = $P0['lexpad'; 1]
    $I0 = issame pad, $P1
    $I1 = elements pad
    $I2 = exists pad['b']
    $I3 = pad.'register_type'('n')
    $P1 = pad.'get_lexinfo'()
    $P1 = inspect $P1, 'symbols'
    show($I0, $I1, $I2, $I3, $P1 :flat)
    $P1 = iter pad
    $P2 = shift $P1
    $P3 = $P2.'value'()
    show($P2, $P3)
    $P1 = box 2
    pad['a'] = $P1
    pad['n'] = 2.5
    .refused({ pad['b'] = $P1 })
    .refused({ $P1 = new 'LexPad' })
.end
