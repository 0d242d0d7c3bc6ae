# A program can turn a frame's context into anything without harming the frame.
.sub main :main
    $P0 = get_context
    $P1 = box 5
    copy $P0, $P1
    $P2 = get_context
    $P2 = getattribute $P2, 'current_sub'
    say $P2
    $P3 = getinterp
    copy $P3, $P1
    $P3 = getinterp
    $P3 = $P3['sub']
    say $P3
.end
