/* The tasks of measure.h, on Conure. */
#include "conure.h"
#include "measure.h"

static void check(conure_vm *vm, conure_status status) {
    if (status != CONURE_OK) {
        fprintf(stderr, "%s\n", conure_error_message(vm));
        exit(1);
    }
}

static conure_handle sub(conure_vm *vm, const char *name) {
    conure_handle found;
    check(vm, conure_find_sub(vm, name, &found));
    return found;
}

static conure_signature signature(conure_vm *vm, const char *text) {
    conure_signature made;
    check(vm, conure_signature_new(vm, text, &made));
    return made;
}

static void *start(void) { return conure_vm_new(); }

static void stop(void *vm) { conure_vm_free(vm); }

static void *start_with_code(void) {
    conure_vm *vm = start();
    check(vm, conure_load_file(vm, "tasks.pir"));
    return vm;
}

static int64_t add(void *vm, int64_t n) {
    conure_handle callee = sub(vm, "add");
    conure_signature shape = signature(vm, "II->I");
    conure_value args[2] = {{.i = 0}};
    for (int64_t i = 0; i < n; i++) {
        args[1].i = i & 7;
        check(vm, conure_call(vm, callee, shape, args, args));
    }
    return args[0].i;
}

static int64_t strings(void *vm, int64_t n) {
    conure_handle join = sub(vm, "join");
    conure_signature shape = signature(vm, "SS->S");
    int64_t sum = 0;
    for (int64_t i = 0; i < n; i++) {
        conure_value args[2], joined;
        args[0].s = conure_string_of(WORDS[i & 3]);
        args[1].s = conure_string_of(WORDS[i >> 2 & 3]);
        check(vm, conure_call(vm, join, shape, args, &joined));
        sum += joined.s.data[joined.s.length - 1];
    }
    return sum;
}

static int64_t method(void *vm, int64_t n) {
    conure_signature shape = signature(vm, "PiI->I");
    conure_value args[2] = {{.i = 0}};
    check(vm, conure_call(vm, sub(vm, "new_adder"), signature(vm, "->P"), NULL, args));
    for (int64_t i = 0; i < n; i++) check(vm, conure_call_method(vm, "advance", shape, args, &args[1]));
    return args[1].i;
}

static conure_status host_add(conure_vm *vm, void *data, const conure_value *args, conure_value *results) {
    (void)vm, (void)data;
    results[0].i = args[0].i + args[1].i;
    return CONURE_OK;
}

static int64_t callback(void *vm, int64_t n) {
    conure_handle function;
    conure_value value = {.i = n};
    check(vm, conure_function_new(vm, "II->I", host_add, NULL, NULL, &function));
    check(vm, conure_set_global(vm, "host_add", conure_pmc(function)));
    check(vm, conure_call(vm, sub(vm, "call_host"), signature(vm, "I->I"), &value, &value));
    return value.i;
}
