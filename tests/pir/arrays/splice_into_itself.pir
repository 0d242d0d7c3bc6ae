# An array can be spliced into itself.

.sub main :main
    $P0 = split ' ', 'a b c'
    splice $P0, $P0, 1, 1
    show($P0)
.end

.sub show
    .param pmc items
    $S0 = join ',', items
    say $S0
.end
