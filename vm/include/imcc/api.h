/* The assembler, for hosts that use parrot/api.h. Its conventions apply here too. */
#ifndef CONURE_IMCC_API_H
#define CONURE_IMCC_API_H

#include "../parrot/api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both compilers are always registered, whatever `registers` says. */
Parrot_Int imcc_get_pir_compreg_api(Parrot_PMC interp, int registers, Parrot_PMC *compiler);
Parrot_Int imcc_get_pasm_compreg_api(Parrot_PMC interp, int registers, Parrot_PMC *compiler);

Parrot_Int imcc_compile_file_api(Parrot_PMC interp, Parrot_PMC compiler, Parrot_String path,
                                 Parrot_PMC *bytecode);

/* Prints a file with its includes and macros expanded. */
Parrot_Int imcc_preprocess_file_api(Parrot_PMC interp, Parrot_PMC compiler, Parrot_String path);

/* Has no effect. */
Parrot_Int imcc_set_flags_api(Parrot_PMC interp, Parrot_PMC compiler, Parrot_Int debug,
                              Parrot_Int optimize);

#ifdef __cplusplus
}
#endif

#endif
