# Flags, widths and precisions.

.macro refused(statement)
    push_eh .$caught
    .statement
    say 'accepted'
    goto .$done
  .label $caught:
    .get_results ($P9)
    say $P9
  .label $done:
    pop_eh
.endm

.sub main :main
    format('%d|%5d|%-5d|%05d|%+d|% d|%.3d', 1, 2, 3, -4, 5, 6, 7)
    format('%x|%#X|%#o|%#b|%u|%hd|% x', 255, 255, 8, 5, -1, 70000, 10)
    format('%f|%.0f|%#.0f|%8.2f|%+e|%.1E', 1.5, 2.5, 3, -3.14159, 1234.5, 0.00012)
    format('%g|%g|%g|%#g|%.3G|%.17g', 100000, 1000000, 0.0001, 1, 1e-10, 0.1)
    format('%s|%6s|%-6s|%.2s|%c|%%', 1.5, 'ab', 'cd', 'efg', 65)
    format('%*d|%*d|%.*f', 4, 1, -4, 2, 1, 9.99)
    format('%6f|%g', 'Inf', 'NaN')
    .refused({format('%5y', 1)})
.end

.sub format
    .param string layout
    .param pmc values :slurpy
    $S0 = sprintf layout, values
    say $S0
.end
