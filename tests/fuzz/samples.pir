# Values for ops and methods to be surprised by.

.sub sample_pmc
    .param string name
    null $P0
    if name == 'null' goto done
    $S0 = 'make_' . name
    $P1 = get_global $S0
    if null $P1 goto built_in
    .tailcall $P1()
  built_in:
    push_eh abstract
    $P0 = new name
  abstract:
    pop_eh
  done:
    .return ($P0)
.end

.sub make_number
    $P0 = box -3
    .return ($P0)
.end

.sub make_text
    $P0 = box utf8:"caf\x{e9} \x{1F99C} %s %*d"
    .return ($P0)
.end

.sub make_cycle
    $P0 = new 'ResizablePMCArray'
    $P0[1] = 'one'
    $P0[2] = $P0
    .return ($P0)
.end

.sub make_table
    $P0 = new 'Hash'
    null $P1
    $P0['name'] = $P1
    $P0['parents'] = $P0
    .return ($P0)
.end

.sub make_sub
    .const 'Sub' sub = 'make_number'
    $P0 = clone sub
    .return ($P0)
.end

.sub make_context
    $P0 = getinterp
    $P0 = $P0['context']
    .return ($P0)
.end

.sub make_class
    $P0 = subclass 'ResizablePMCArray'
    addattribute $P0, 'a'
    .return ($P0)
.end

.sub make_object
    $P0 = make_class()
    $P0 = new $P0
    .return ($P0)
.end

.sub make_stream
    $P0 = new 'StringHandle'
    $P0.'open'('memory', 'rw')
    $P0.'puts'("one\ntwo")
    .return ($P0)
.end

.sub make_iterator
    $P0 = make_table()
    $P0 = iter $P0
    .return ($P0)
.end

.sub make_caught
    push_eh caught
    die 'sample'
  caught:
    .get_results ($P0)
    .return ($P0)
.end
