.sub pick :multi(int)
    say 'int'
.end

.sub during :immediate :anon
    say 'assembling'
.end

.sub main :main
    $P0 = get_global 'pick'
    $I0 = elements $P0
    say $I0
.end
