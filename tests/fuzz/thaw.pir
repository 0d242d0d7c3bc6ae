# Thaws its argument, and then uses each value that it holds in every common way.

.macro try(statement)
    push_eh .$failed
    .statement
  .label $failed:
    pop_eh
.endm

.sub main :main
    .param pmc arguments
    $S0 = arguments[0]
    $P0 = thaw $S0
    .try({ use_each($P0) })
    use($P0)
.end

.sub use_each
    .param pmc values
    $P0 = iter values
  next:
    unless $P0 goto done
    $P1 = shift $P0
    use($P1)
    goto next
  done:
.end

.sub use
    .param pmc value
    .try({ $S0 = value })
    .try({ $I0 = elements value })
    .try({ $P0 = value[0] })
    .try({ $P0 = getprop value, 'a' })
    .try({ $P0 = value[0; 0] })
    .try({ $I0 = iseq value, $P0 })
    .try({ $S0 = freeze value })
    .try({ $P0 = shift value })
    .try({ value() })
    # Cloning a cycle would use up the budget.
    $I0 = isa value, 'FixedPMCArray'
    if $I0 goto done
    .try({ $P0 = clone value })
  done:
.end

# The image names this sub.
.sub greet
.end
