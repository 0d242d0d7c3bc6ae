# Each misuse of a handle says what is wrong.
.include 'helpers.pir'

.sub main :main
    $P0 = new 'FileHandle'
    refused($P0, 'readline')
    refused($P0, 'flush')
    refused($P0, 'open')
    refused($P0, 'open', 'absent')
    refused($P0, 'open', '.')
    refused($P0, 'open', 'f', 'x')
    refused($P0, 'open', 'cat', 'rwp')
    refused($P0, 'encoding', 'morse')
    $P0.'open'('f', 'w')
    refused($P0, 'open', 'f')
    refused($P0, 'read', 1)
    refused($P0, 'seek', 1, -1)
    $P0.'encoding'('ascii')
    refused($P0, 'print', utf8:"\u20ac")
.end
