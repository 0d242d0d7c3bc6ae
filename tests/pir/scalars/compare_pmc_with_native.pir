# A num or a string decides how a PMC is compared with it; an int leaves that to the PMC.
.sub main :main
    $P0 = box 2
    $I9 = 1
    if $P0 < 2.5 goto taken_1
    $I9 = 0
  taken_1:
    say $I9
    $I9 = 1
    if $P0 < '10' goto taken_2
    $I9 = 0
  taken_2:
    say $I9
    $I9 = 1
    if $P0 == 2 goto taken_3
    $I9 = 0
  taken_3:
    say $I9
    $P0 = 2.5
    $I9 = 1
    if $P0 > 2 goto taken_4
    $I9 = 0
  taken_4:
    say $I9
    $I9 = cmp $P0, 2
    say $I9
    $P0 = box '10'
    $I9 = 1
    if $P0 < 9 goto taken_5
    $I9 = 0
  taken_5:
    say $I9
    $I9 = 1
    if $P0 < 9.0 goto taken_6
    $I9 = 0
  taken_6:
    say $I9
    $I9 = 1
    if $P0 == 10 goto taken_7
    $I9 = 0
  taken_7:
    say $I9
    $P0 = new 'Undef'
    $I9 = 1
    if $P0 == 0 goto taken_8
    $I9 = 0
  taken_8:
    say $I9
    $I9 = 1
    if $P0 == '' goto taken_9
    $I9 = 0
  taken_9:
    say $I9
    $N0 = 'NaN'
    $P0 = box $N0
    $I9 = 1
    if $P0 <= 1.0 goto taken_10
    $I9 = 0
  taken_10:
    say $I9
    $I9 = 1
    if $P0 != $N0 goto taken_11
    $I9 = 0
  taken_11:
    say $I9
    $P0 = new 'Boolean'
    $P0 = 1
    $I9 = 1
    if $P0 == 5 goto taken_12
    $I9 = 0
  taken_12:
    say $I9
.end
