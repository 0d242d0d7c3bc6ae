# OS makes, lists, renames and removes.
.include 'helpers.pir'

.sub main :main
    $P0 = new 'OS'
    $P0.'mkdir'('d', 0o755)
    write_file('d/a', 'text')
    $P0.'rename'('d/a', utf8:"d/\u20ac")
    $P0.'link'(utf8:"d/\u20ac", 'd/hard')
    $P0.'symlink'('hard', 'd/soft')
    $P0.'chmod'('d/hard', 0o640)
    $P1 = $P0.'readdir'('d')
    $P2 = new 'ResizablePMCArray'
    $P2.'append'($P1)
    $P2.'sort'()
    show($P2 :flat)
    $P1 = $P0.'stat'('d/soft')
    $I0 = $P1[2]
    $I0 &= 0o777
    $I1 = $P1[3]
    $I2 = $P1[7]
    $S0 = $P0.'readlink'('d/soft')
    $I3 = $P0.'can_execute'('d/hard')
    show($I0, $I1, $I2, $S0, $I3)
    refused($P0, 'rm', 'd')
    $P0.'rm'('d/soft')
    $I0 = $P0.'exists'('d/soft')
    $I1 = $P0.'exists'('d/hard')
    show($I0, $I1)
.end
