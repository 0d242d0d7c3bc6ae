/* Assertions for the hosts in this folder. Each names its line and ends the program if it fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conure.h"

static inline void require(bool holds, const char *what, const char *detail, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s (%s)\n", line, what, detail);
        exit(1);
    }
}

static inline void require_status(conure_vm *vm, conure_status got, conure_status wanted,
                                  const char *words, const char *what, int line) {
    const char *message = conure_error_message(vm);
    require(got == wanted && strstr(message, words), what, message, line);
}

#define CHECK(condition) require(!!(condition), #condition, "false", __LINE__)
#define OK(call) require_status(vm, call, CONURE_OK, "", #call, __LINE__)
#define FAILS(status, words, call) require_status(vm, call, status, words, #call, __LINE__)

static inline bool is(conure_string string, const char *text) {
    return string.data && string.length == strlen(text) && !strcmp(string.data, text);
}

static inline conure_handle sub(conure_vm *vm, const char *name) {
    conure_handle found;
    OK(conure_find_sub(vm, name, &found));
    return found;
}

static inline conure_signature signature(conure_vm *vm, const char *text) {
    conure_signature made;
    OK(conure_signature_new(vm, text, &made));
    return made;
}

/* The results replace the arguments. */
static inline conure_status call(conure_vm *vm, const char *name, const char *shape, conure_value *values) {
    return conure_call(vm, sub(vm, name), signature(vm, shape), values, values);
}

static inline conure_vm *loaded_vm(void) {
    conure_vm *vm = conure_vm_new();
    OK(conure_load_file(vm, "library.pir"));
    return vm;
}
