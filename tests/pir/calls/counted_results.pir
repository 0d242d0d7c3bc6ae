# With the check on, even a call that wants no results refuses one.
.include 'errors.pasm'

.sub main :main
    one()
    say 'dropped'
    strict()
.end

.sub strict
    push_eh caught
    errorson .PARROT_ERRORS_RESULT_COUNT_FLAG
    one()
    say 'no error'
  caught:
    .get_results ($P0)
    say $P0
.end

.sub one
    .return (1)
.end
