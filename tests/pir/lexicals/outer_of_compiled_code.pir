# Code compiled at run time can name the sub that compiles it as its `:outer`.
.sub main :main
    .lex 'x', $P0
    $P0 = box 'seen'
    $P1 = compreg 'PIR'
    $P2 = $P1(".sub inner :outer('main')\n$P0 = find_lex 'x'\nsay $P0\n.end\n")
    $P2 = $P2.'main_sub'()
    $P2()
.end
