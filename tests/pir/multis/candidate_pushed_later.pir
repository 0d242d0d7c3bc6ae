.sub main :main
    .const 'Sub' exact = 'exact'
    ask()
    ask()
    $P0 = get_global 'pick'
    push $P0, exact
    ask()
.end
.sub ask
    pick(1)
.end
.sub pick :multi(_)
    say 'any'
.end
.sub other :multi(int) :subid('exact')
    say 'int'
.end
