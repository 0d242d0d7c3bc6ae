.sub main :main
    $P0 = compreg 'PIR'
    $P1 = $P0.'compile'(".sub a :tag('x')\nsay 'a'\n.end\n.sub b :tag('x') :main\nsay 'b'\n.end\n")
    $S0 = $P1.'serialize'()
    $P2 = new 'PackfileView'
    $I0 = istrue $P2
    say $I0
    $P2.'deserialize'($S0)
    $P2.'write_to_file'('saved.pbc')
    $P3 = new 'PackfileView'
    $P3.'read_from_file'('saved.pbc')
    $P4 = $P3.'subs_by_tag'('x')
    $I0 = elements $P4
    say $I0
    $P4 = $P3.'main_sub'()
    $P4()
    $P4 = $P3.'first_sub_in_const_table'()
    $P4()
.end
