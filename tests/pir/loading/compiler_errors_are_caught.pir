.sub main :main
    attempt(".sub a\nnot an op\n.end")
    attempt(".sub a :immediate\ndie 'in immediate'\n.end")
    attempt(".sub a\n.end")
.end

.sub attempt
    .param string source
    $P0 = compreg 'PIR'
    push_eh failed
    $P0(source)
    say 'compiled'
    .return ()
  failed:
    .get_results ($P1)
    finalize $P1
    $S0 = $P1
    $I0 = iseq $S0, 'in immediate'
    say $I0
.end
