# Uses every kind of constant, flag and table that a module can hold.
.HLL 'Sample'
.namespace ['Geometry'; utf8:"Círculo"]

.sub 'area' :method :multi(_, int, 'Float', ['Geometry'; 'Unit']) :subid('area_1')
    .param num scale :optional
    .param int has_scale :opt_flag
    .param pmc rest :slurpy
    .param string unit :named('unit')
    .param pmc options :slurpy :named
    .annotate 'file', 'circle.geo'
    .annotate 'line', 3
    .lex '$unit', unit
    if has_scale goto scaled
    scale = 1.5
  scaled:
    $P0 = options['radius'; 0]
    $N0 = $P0[unit; has_scale]
    .tailcall self.'times'($N0, rest :flat, unit => scale, options :flat :named)
.end

.sub 'label' :vtable('get_string') :nsentry('name') :outer('area_1') :lex
    .const 'Sub' area = 'area_1'
    .const 'String' text = 'circle'
    .return (text, iso-8859-1:"\xe9", binary:"\xff", utf16:"\u2603", ucs2:"a", ucs4:"b")
.end

.namespace []

.sub 'count' :anon :instanceof('Counter') :tag('tools') :load :init :postcomp
    .param pmc call :call_sig
    .yield (-9223372036854775808)
.end

.sub 'table' :immediate
.end

.sub 'main' :main
    push_eh failed
    ($I0, $P0 :slurpy) = 'count'()
    elsewhere("two\nlines")
    .return ()
  failed:
    .get_results ($P0)
.end
