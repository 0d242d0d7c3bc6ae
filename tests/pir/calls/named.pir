.include 'check.pir'

.sub main :main
    f('b' => 2, 'a' => 1)
    f(1, 'c' => 3, 'd' => 4)
    $S0 = 'a'
    f($S0 => 9)
    .refused({ f('b' => 2) })
    .refused({ f('a' => 1, 'b' => 2, 'a' => 3) })
    .refused({ one_value() })
    one_value('x' => 5)
.end

.sub f
    .param int a :named('a')
    .param int b :named('b') :optional
    .param int has_b :opt_flag
    .param pmc others :slurpy :named
    $I0 = elements others
    show(a, b, has_b, $I0)
.end

.sub one_value
    .param pmc x :named('x') :slurpy
    say x
.end
