# File copies, but never onto the same file.
.loadlib 'file'
.include 'helpers.pir'

.sub main :main
    write_file('a', 'text')
    $P0 = new 'File'
    $P0.'copy'('a', 'b')
    refused($P0, 'copy', 'b', './b')
    $I0 = $P0.'is_file'('b')
    $I1 = $P0.'is_dir'('b')
    $I2 = $P0.'is_link'('b')
    $P1 = new 'FileHandle'
    $S0 = $P1.'readall'('b')
    show($I0, $I1, $I2, $S0)
.end
