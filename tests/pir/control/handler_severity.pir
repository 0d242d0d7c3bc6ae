.include 'except_severity.pasm'

.sub main :main
    try(.EXCEPT_WARNING, 5)
    try(.EXCEPT_SEVERE, 5)
    try(.EXCEPT_WARNING, 6)
.end

.sub try
    .param int severity
    .param int type
    push_eh other
    $P0 = new 'ExceptionHandler'
    set_label $P0, mild
    $P0.'max_severity'(.EXCEPT_ERROR)
    $P0.'handle_types_except'(6)
    push_eh $P0
    die severity, type
  mild:
    say 'mild'
    .return ()
  other:
    say 'other'
.end
