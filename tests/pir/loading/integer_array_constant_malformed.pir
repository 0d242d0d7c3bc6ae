.sub main :main
    .const 'FixedIntegerArray' bad = '(1 2)'
    say bad
.end
