# An error in a conversion is raised in the callee, before it has lexicals.
.sub main :main
    $P0 = newclass 'Stubborn'
    $P1 = new $P0
    push_eh caught
    takes($P1)
  caught:
    .get_results ($P2)
    $P3 = $P2.'backtrace'()
    $P4 = $P3[1; 'sub']
    say $P4
.end

.sub takes
    .param int n
    .lex 'n', n
.end

.namespace ['Stubborn']
.sub get_integer :vtable
    $P0 = getinterp
    $P1 = $P0['lexpad'; 1]
    $P1 = $P0['context'; 1]
    $P2 = getattribute $P1, 'outer_ctx'
    $P2 = $P0['annotations'; 1]
    die 'no number'
.end
