# `die` and the VM's own errors make the class that the HLL maps Exception to.
.HLL 'tongue'
.sub main :main
    $P0 = get_class 'Exception'
    $P1 = subclass $P0, 'Complaint'
    $P2 = getinterp
    $P2.'hll_map'($P0, $P1)
    try('complain')
    try('divide')
    try('recurse')
.end

.sub try
    .param string name
    push_eh caught
    $P0 = get_global name
    $P0()
  caught:
    .get_results ($P0)
    $S0 = typeof $P0
    print $S0
    print ': '
    say $P0
.end

.sub complain
    die 'no'
.end

.sub divide
    $I0 = 0
    $I0 = 1 / $I0
.end

.sub recurse
    recurse()
.end

.namespace ['Complaint']
.sub init :vtable
.end
