# A site that has found a global through a namespace follows the namespace's replacement.
.sub main :main
    $P0 = box 'old'
    set_hll_global ['Box'], 'item', $P0
    show()
    show()
    $P1 = new 'NameSpace'
    $P1['item'] = 'new'
    $P2 = get_hll_namespace
    $P2.'del_namespace'('Box')
    $P2.'add_namespace'('Box', $P1)
    show()
.end
.sub show
    $P0 = get_root_global ['parrot'; 'Box'], 'item'
    say $P0
.end
