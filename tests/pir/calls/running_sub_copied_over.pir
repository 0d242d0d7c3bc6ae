.sub main :main
    $P0 = victim()
    $P1 = getattribute $P0, 'current_sub'
    $P2 = getattribute $P0, 'current_cont'
    say 'alive'
.end

.sub victim
    $P0 = get_context
    .const 'Sub' $P1 = 'victim'
    $P2 = box 5
    copy $P1, $P2
    $P3 = getinterp
    $P3 = $P3['sub']
    .return ($P0)
.end
