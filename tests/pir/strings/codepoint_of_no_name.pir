.sub main :main
    $I0 = find_codepoint '-1'
    say $I0
    $I0 = find_codepoint 'FORM FEED (-F)'
    say $I0
.end
