# The functions of the math family.
.loadlib 'trans_ops'
.loadlib 'obscure_ops'
.loadlib 'math_ops'
.sub main :main
    $N0 = 0.5
    $N9 = sin $N0
    say $N9
    $N9 = cos $N0
    say $N9
    $N9 = tan $N0
    say $N9
    $N9 = sec $N0
    say $N9
    $N9 = csc $N0
    say $N9
    $N9 = cot $N0
    say $N9
    $N9 = asin $N0
    say $N9
    $N9 = acos $N0
    say $N9
    $N9 = atan $N0
    say $N9
    $N9 = acot $N0
    say $N9
    $N9 = sinh $N0
    say $N9
    $N9 = cosh $N0
    say $N9
    $N9 = tanh $N0
    say $N9
    $N9 = sech $N0
    say $N9
    $N9 = coth $N0
    say $N9
    $N9 = exp $N0
    say $N9
    $N9 = ln $N0
    say $N9
    $N9 = log10 $N0
    say $N9
    $N9 = log2 $N0
    say $N9
    $N9 = covers $N0
    say $N9
    $N9 = exsec $N0
    say $N9
    $N9 = hav $N0
    say $N9
    $N9 = vers $N0
    say $N9
    $N9 = atan $N0, 2.0
    say $N9
    $I0 = -12
    $I1 = 18
    $I9 = gcd $I0, $I1
    say $I9
    $I9 = lcm $I0, $I1
    say $I9
    $I9 = fact $I1
    say $I9
    $N9 = fact $I1
    say $N9
    $I9 = cmod $I0, 5
    say $I9
    $N9 = cmod $N0, -0.3
    say $N9
    $N9 = mod $N0, -2.0
    say $N9
.end
