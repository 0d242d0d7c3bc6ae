# A string is read as far as it looks like a number.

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
    read("12")
    read("  -7x")
    read("\t3")
    read("+.5e1")
    read("1e")
    read("2e+2.")
    read("-")
    read(".")
    read("Inf")
    read("-infinity")
    read("NaN")
    read("iNfInItY")
    read("nAn")
    read("Infx")
    read(ucs2:"42")
    read(utf8:"4.5\u2603")
    read("-9223372036854775808")
    $S0 = "9223372036854775808"
    .refused({$I0 = $S0})
.end

.sub read
    .param string text
    $I0 = text
    $N0 = text
    print $I0
    print ' '
    say $N0
.end
