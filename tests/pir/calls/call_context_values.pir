.include 'check.pir'

.sub main :main
    whole(1, 2.5, 'three', 'key' => 4)
    $P0 = new 'CallContext'
    push $P0, 2
    $P1 = box 1
    unshift $P0, $P1
    $P0['c'] = 3
    $P2 = clone $P0
    .const 'Sub' three = 'three'
    invokecc three, $P2
    $P1 = shift $P0
    $P1 = shift $P0
    .refused({ $P1 = shift $P0 })
.end

.sub whole
    .param pmc call :call_sig
    $I0 = elements call
    $S0 = call[1]
    $I1 = call['key']
    $I2 = exists call['other']
    $P0 = getattribute call, 'named'
    show($I0, $S0, $I1, $I2, $P0 :flat)
.end

.sub three
    .param int a
    .param int b
    .param int c :named('c')
    show(a, b, c)
.end
