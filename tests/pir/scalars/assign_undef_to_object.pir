# Assigning an Undef turns an object into one.
.sub main :main
    $P0 = newclass 'Thing'
    $P0 = new $P0
    $P1 = new 'Undef'
    assign $P0, $P1
    $S9 = typeof $P0
    say $S9
.end
