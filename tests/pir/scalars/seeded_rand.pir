# A seed fixes the random numbers.
.loadlib 'math_ops'
.sub main :main
    srand 5
    $N9 = rand
    say $N9
    $I9 = rand
    say $I9
    $N9 = rand 10.0
    say $N9
    $I9 = rand 1000
    say $I9
    $I9 = rand 100, 200
    say $I9
    $N9 = rand 5.0, 7.0
    say $N9
    srand 5.9
    $N9 = rand
    say $N9
.end
