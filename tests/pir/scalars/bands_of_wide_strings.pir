# `bands` combines the characters of UTF-16 and UCS-4 strings.
.loadlib 'bit_ops'
.sub main :main
    $S0 = utf16:"abc"
    $S1 = ucs4:"___"
    $S9 = bands $S0, $S1
    say $S9
.end
