/* Parrot's embedding API, for hosts that were written for it. New hosts should use conure.h.
 *
 * Every function returns 1 on success and 0 on failure, after which Parrot_api_get_result says why.
 * Results go through the pointers at the end. The null PMC and the null string are NULL. Every PMC
 * and string that you receive stays alive until its interpreter is destroyed.
 */
#ifndef CONURE_PARROT_API_H
#define CONURE_PARROT_API_H

#include <stdlib.h>
#include <wchar.h>

#include "../conure.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef long Parrot_Int;
typedef unsigned long Parrot_UInt;
typedef double Parrot_Float;
typedef struct PMC *Parrot_PMC;
typedef struct parrot_string_t *Parrot_String;

/* Annotations that hosts put on their own parameters. */
#define ARGIN(parameter) parameter
#define ARGIN_NULLOK(parameter) parameter
#define ARGOUT(parameter) parameter
#define ARGOUT_NULLOK(parameter) parameter
#define ARGMOD(parameter) parameter
#define ARGMOD_NULLOK(parameter) parameter

/* ---- Interpreters */

/* Settings of Parrot's collector and scheduler, none of which applies. */
typedef struct Parrot_Init_Args {
    void *stacktop;
    const char *gc_system;
    float gc_nursery_size;
    Parrot_Int gc_dynamic_threshold, gc_min_threshold;
    Parrot_UInt hash_seed, numthreads, debug_flags;
} Parrot_Init_Args;

#define GET_INIT_STRUCT(args) ((args) = (Parrot_Init_Args *)calloc(1, sizeof(Parrot_Init_Args)))

/* Programs may reach files, processes and the environment, and find Parrot's library below
 * $CONURE_PREFIX. The interpreter shares nothing with `parent`. */
Parrot_Int Parrot_api_make_interpreter(Parrot_PMC parent, Parrot_Int flags, Parrot_Init_Args *args,
                                       Parrot_PMC *interp);
Parrot_Int Parrot_api_destroy_interpreter(Parrot_PMC interp);

/* Takes the last failure, or the status of a program's `exit`, and forgets it. */
Parrot_Int Parrot_api_get_result(Parrot_PMC interp, Parrot_Int *is_error, Parrot_PMC *exception,
                                 Parrot_Int *exit_code, Parrot_String *message);

/* Empty unless the exception ended one of your calls. */
Parrot_Int Parrot_api_get_exception_backtrace(Parrot_PMC interp, Parrot_PMC exception,
                                              Parrot_String *backtrace);

/* These three have no effect, though an unknown runcore is an error. */
Parrot_Int Parrot_api_set_runcore(Parrot_PMC interp, const char *name, Parrot_UInt trace);
Parrot_Int Parrot_api_flag(Parrot_PMC interp, Parrot_Int flags, Parrot_Int set);
Parrot_Int Parrot_api_debug_flag(Parrot_PMC interp, Parrot_Int flags, Parrot_Int set);

Parrot_Int Parrot_api_set_warnings(Parrot_PMC interp, Parrot_Int flags);
Parrot_Int Parrot_api_toggle_gc(Parrot_PMC interp, Parrot_Int on);
Parrot_Int Parrot_api_set_executable_name(Parrot_PMC interp, const char *name);
Parrot_Int Parrot_api_set_configuration_hash(Parrot_PMC interp, Parrot_PMC hash);
Parrot_Int Parrot_api_get_runtime_path(Parrot_PMC interp, Parrot_String *path);

/* `number` is 0 for input, 1 for output and 2 for errors. */
Parrot_Int Parrot_api_set_stdhandle(Parrot_PMC interp, Parrot_PMC handle, Parrot_Int number,
                                    Parrot_PMC *old);

Parrot_Int Parrot_api_add_include_search_path(Parrot_PMC interp, const char *path);
Parrot_Int Parrot_api_add_library_search_path(Parrot_PMC interp, const char *path);
Parrot_Int Parrot_api_add_dynext_search_path(Parrot_PMC interp, const char *path);

Parrot_Int Parrot_api_load_language(Parrot_PMC interp, Parrot_String language);
Parrot_Int Parrot_api_get_compiler(Parrot_PMC interp, Parrot_String language, Parrot_PMC *compiler);
Parrot_Int Parrot_api_set_compiler(Parrot_PMC interp, Parrot_String language, Parrot_PMC compiler);

/* ---- Bytecode, which must be Conure's. imcc/api.h compiles it from source. */

Parrot_Int Parrot_api_load_bytecode_file(Parrot_PMC interp, Parrot_String path, Parrot_PMC *bytecode);
Parrot_Int Parrot_api_load_bytecode_bytes(Parrot_PMC interp, const unsigned char *bytes,
                                          Parrot_Int length, Parrot_PMC *bytecode);
Parrot_Int Parrot_api_serialize_bytecode_pmc(Parrot_PMC interp, Parrot_PMC bytecode,
                                             Parrot_String *image);
Parrot_Int Parrot_api_write_bytecode_to_file(Parrot_PMC interp, Parrot_PMC bytecode,
                                             Parrot_String path);

/* Writes a listing to `path`, or to standard output if that is NULL. `options` has no effect. */
Parrot_Int Parrot_api_disassemble_bytecode(Parrot_PMC interp, Parrot_PMC bytecode, const char *path,
                                           Parrot_Int options);

/* Both run the :init subs if they have not run. The second then calls the main sub. */
Parrot_Int Parrot_api_ready_bytecode(Parrot_PMC interp, Parrot_PMC bytecode, Parrot_PMC *main_sub);
Parrot_Int Parrot_api_run_bytecode(Parrot_PMC interp, Parrot_PMC bytecode, Parrot_PMC arguments);

/* ---- Strings */

/* The first two take UTF-8, or else make a binary string. */
Parrot_Int Parrot_api_string_import(Parrot_PMC interp, const char *text, Parrot_String *string);
Parrot_Int Parrot_api_string_import_ascii(Parrot_PMC interp, const char *text, Parrot_String *string);
Parrot_Int Parrot_api_string_import_wchar(Parrot_PMC interp, const wchar_t *text, Parrot_String *string);
Parrot_Int Parrot_api_string_import_binary(Parrot_PMC interp, const unsigned char *bytes,
                                           Parrot_Int length, const char *encoding,
                                           Parrot_String *string);

/* The bytes of the string in its own encoding, and then a NUL. */
Parrot_Int Parrot_api_string_export_ascii(Parrot_PMC interp, Parrot_String string, char **text);
Parrot_Int Parrot_api_string_byte_length(Parrot_PMC interp, Parrot_String string, Parrot_Int *length);
Parrot_Int Parrot_api_string_export_wchar(Parrot_PMC interp, Parrot_String string, wchar_t **text);
Parrot_Int Parrot_api_string_free_exported_ascii(Parrot_PMC interp, char *text);
Parrot_Int Parrot_api_string_free_exported_wchar(Parrot_PMC interp, wchar_t *text);

/* ---- PMCs */

Parrot_Int Parrot_api_pmc_null(Parrot_PMC interp, Parrot_PMC *pmc);
Parrot_Int Parrot_api_pmc_box_integer(Parrot_PMC interp, Parrot_Int value, Parrot_PMC *pmc);
Parrot_Int Parrot_api_pmc_box_float(Parrot_PMC interp, Parrot_Float value, Parrot_PMC *pmc);
Parrot_Int Parrot_api_pmc_box_string(Parrot_PMC interp, Parrot_String value, Parrot_PMC *pmc);
Parrot_Int Parrot_api_pmc_wrap_string_array(Parrot_PMC interp, Parrot_Int argc, const char **argv,
                                            Parrot_PMC *array);
Parrot_Int Parrot_api_pmc_get_class(Parrot_PMC interp, Parrot_PMC key, Parrot_PMC *found);
Parrot_Int Parrot_api_pmc_new_from_class(Parrot_PMC interp, Parrot_PMC of_class,
                                         Parrot_PMC initializer, Parrot_PMC *pmc);

/* Only checks `pmc`, which stays alive anyway. */
Parrot_Int Parrot_api_pmc_keep_alive(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Int is_alive);

Parrot_Int Parrot_api_pmc_get_integer(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Int *value);
Parrot_Int Parrot_api_pmc_get_float(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Float *value);
Parrot_Int Parrot_api_pmc_get_string(Parrot_PMC interp, Parrot_PMC pmc, Parrot_String *value);
Parrot_Int Parrot_api_pmc_set_integer(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Int value);
Parrot_Int Parrot_api_pmc_set_float(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Float value);
Parrot_Int Parrot_api_pmc_set_string(Parrot_PMC interp, Parrot_PMC pmc, Parrot_String value);

Parrot_Int Parrot_api_pmc_get_keyed(Parrot_PMC interp, Parrot_PMC pmc, Parrot_PMC key,
                                    Parrot_PMC *value);
Parrot_Int Parrot_api_pmc_get_keyed_int(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Int key,
                                        Parrot_PMC *value);
Parrot_Int Parrot_api_pmc_get_keyed_string(Parrot_PMC interp, Parrot_PMC pmc, Parrot_String key,
                                           Parrot_PMC *value);
Parrot_Int Parrot_api_pmc_set_keyed(Parrot_PMC interp, Parrot_PMC pmc, Parrot_PMC key,
                                    Parrot_PMC value);
Parrot_Int Parrot_api_pmc_set_keyed_int(Parrot_PMC interp, Parrot_PMC pmc, Parrot_Int key,
                                        Parrot_PMC value);
Parrot_Int Parrot_api_pmc_set_keyed_string(Parrot_PMC interp, Parrot_PMC pmc, Parrot_String key,
                                           Parrot_PMC value);
Parrot_Int Parrot_api_pmc_push(Parrot_PMC interp, Parrot_PMC pmc, Parrot_PMC item);

/* Freezing and thawing. */
Parrot_Int Parrot_api_pmc_serialize(Parrot_PMC interp, Parrot_PMC pmc, Parrot_String *image);
Parrot_Int Parrot_api_pmc_deserialize(Parrot_PMC interp, Parrot_String image, Parrot_PMC *pmc);
Parrot_Int Parrot_api_pmc_deserialize_bytes(Parrot_PMC interp, const unsigned char *bytes,
                                            Parrot_Int length, Parrot_PMC *pmc);

/* A PMC that stands for a pointer, which programs can pass on but not follow. Unwrapping gives a
 * size of -1 unless the one given was positive. */
Parrot_Int Parrot_api_wrap_pointer(Parrot_PMC interp, void *pointer, Parrot_Int size, Parrot_PMC *pmc);
Parrot_Int Parrot_api_unwrap_pointer(Parrot_PMC interp, Parrot_PMC pmc, void **pointer,
                                     Parrot_Int *size);

/* ---- Calls. `call` is a CallContext, which holds the arguments and afterwards the results. */

Parrot_Int Parrot_api_pmc_find_method(Parrot_PMC interp, Parrot_PMC object, Parrot_String name,
                                      Parrot_PMC *method);
Parrot_Int Parrot_api_pmc_new_call_object(Parrot_PMC interp, Parrot_PMC *call);
Parrot_Int Parrot_api_reset_call_signature(Parrot_PMC interp, Parrot_PMC call);
Parrot_Int Parrot_api_pmc_invoke(Parrot_PMC interp, Parrot_PMC callee, Parrot_PMC call);

/* Fills `call` with the arguments that follow a signature such as "PiSI->". */
Parrot_Int Parrot_api_pmc_setup_signature(Parrot_PMC interp, Parrot_PMC call, const char *signature,
                                          ...);

#ifdef __cplusplus
}
#endif

#endif
