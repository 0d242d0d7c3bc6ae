.include 'check.pir'

.sub main :main
    .const 'Sub' f = 'the_id'
    $S0 = f.'get_subid'()
    $I0 = f.'arity'()
    $P0 = f.'get_namespace'()
    $P1 = f.'get_outer'()
    $I1 = f.'comp_flags'()
    $I2 = f.'__get_regs_used'('N')
    show(f, $S0, $I0, $P0, $P1, $I1, $I2)
    $P0 = inspect f
    $P1 = iter $P0
  next:
    $S0 = shift $P1
    $I0 = $P0[$S0]
    show($S0, $I0)
    if $P1 goto next
    .refused({ $P0 = inspect f, 'colour' })
    .const 'Sub' g = 'g'
    $P0 = g.'get_multisig'()
    show($P0 :flat)
.end

.sub g :multi(_, int, string, Shape)
.end

.namespace ['Shape']
.sub f :method :subid('the_id') :outer('main')
    .param num a
    .param int b :optional
    .param int has_b :opt_flag
    .param pmc rest :slurpy
    .param int c :named('c')
.end
