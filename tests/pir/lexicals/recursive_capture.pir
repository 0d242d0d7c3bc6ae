# `capture_lex` in a recursive sub binds the inner sub to the call that ran it last.
.sub main :main
    down(2)
.end

.sub down
    .param int n
    .lex 'n', n
    .const 'Sub' report = 'report'
    capture_lex report
    unless n goto done
    $I0 = n - 1
    down($I0)
    report()
    capture_lex report
  done:
    report()
.end

.sub report :outer('down')
    $I0 = find_lex 'n'
    say $I0
.end
