# sysinfo gives -1 or an empty string for what it does not know.
.loadlib 'sys_ops'
.include 'sysinfo.pasm'
.sub main :main
    $I0 = sysinfo .SYSINFO_PARROT_INTSIZE
    say $I0
    $I0 = sysinfo .SYSINFO_PARROT_INTMIN
    say $I0
    $I0 = sysinfo .SYSINFO_PARROT_OS
    say $I0
    $S0 = sysinfo .SYSINFO_PARROT_INTSIZE
    say $S0
.end
