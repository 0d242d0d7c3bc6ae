# stat follows links and lstat does not.
.loadlib 'io_ops'
.include 'stat.pasm'
.include 'helpers.pir'

.sub main :main
    write_file('f', 'four')
    $P0 = new 'OS'
    $P0.'symlink'('f', 'link')
    $I0 = stat 'link', .STAT_FILESIZE
    $I1 = stat 'link', .STAT_ISLNK
    $I2 = lstat 'link', .STAT_ISLNK
    $I3 = stat '.', .STAT_ISDIR
    $I4 = stat 'absent', .STAT_EXISTS
    show($I0, $I1, $I2, $I3, $I4)
.end
