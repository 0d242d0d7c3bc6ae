# A sub within what an :immediate sub returned is the sub of this program.

.sub action :anon
    say 'acted'
.end

.sub table :immediate :anon
    .const 'Sub' $P0 = 'action'
    $P1 = new 'Hash'
    $P1['action'] = $P0
    .return ($P1)
.end

.sub main :main
    .const 'Sub' $P0 = 'table'
    $P1 = $P0['action']
    $P1()
.end
