.sub main :main
    $P0 = compreg 'PIR'
    $P1 = $P0(<<'SOURCE')
.sub nested :immediate :anon
    $P0 = compreg 'PASM'
    $P1 = $P0(".pcc_sub inner:\nsay 'inner'\nreturncc\n")
    $P2 = $P1.'main_sub'()
    $P2()
.end
.sub outer :main
    say 'outer'
.end
SOURCE
    say 'compiled'
    $P2 = $P1.'main_sub'()
    $P2()
.end
