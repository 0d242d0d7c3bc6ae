# The shapes that compilers generate for `return` and for loops.
.include 'except_types.pasm'

.sub main :main
    try(.CONTROL_RETURN)
    try(.CONTROL_LOOP_NEXT)
    try(.CONTROL_LOOP_LAST)
    try(.CONTROL_BREAK)
    try(.EXCEPTION_DIE)
.end

.sub try
    .param int type
    push_eh other
    $P0 = new 'ExceptionHandler', .CONTROL_ALL
    set_label $P0, control
    push_eh $P0
    $P0 = new ['ExceptionHandler'], .CONTROL_RETURN
    set_label $P0, returned
    push_eh $P0
    $P0 = new 'ExceptionHandler'
    set_label $P0, looped
    $P0.'handle_types'(.CONTROL_LOOP_NEXT, .CONTROL_LOOP_REDO, .CONTROL_LOOP_LAST, .CONTROL_TAKE)
    push_eh $P0
    raise(type)
    .return ()
  returned:
    .get_results ($P1)
    say 'returned'
    .return ()
  looped:
    .get_results ($P1)
    $P2 = $P1['handler']
    $I0 = $P2.'can_handle'($P1)
    $P1['type'] = .CONTROL_OK
    $I1 = $P2.'can_handle'($P1)
    print $I0
    print $I1
    say ' looped'
    .return ()
  control:
    .get_results ($P1)
    say 'control'
    .return ()
  other:
    .get_results ($P1)
    say 'other'
.end

.sub raise
    .param int type
    $P0 = new 'Exception', type
    throw $P0
.end
