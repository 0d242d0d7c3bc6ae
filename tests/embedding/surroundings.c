/* Output, the sandbox, search paths, and modules on disk and on threads. Takes a scratch folder. */
#include <pthread.h>

#include "check.h"

static bool append(void *text, const char *bytes, size_t length) {
    strncat(text, bytes, length);
    return true;
}

static bool use_the_vm(void *vm, const char *bytes, size_t length) {
    (void)bytes, (void)length;
    CHECK(conure_vm_free(vm) == CONURE_MISUSE);
    return conure_collect(vm) != CONURE_MISUSE;
}

static void *sum_on_own_vm(void *module) {
    conure_vm *vm = conure_vm_new();
    conure_value v[2] = {{.i = 0}, {.i = 3}};
    OK(conure_module_load(vm, module));
    for (int i = 0; i < 100; i++) OK(call(vm, "add", "II->I", v));
    CHECK(v[0].i == 300);
    return vm;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    char out[64] = "", err[64] = "", path[4096];
    const char *words[] = {"program", "word"}, *source = ".sub seven\n.return (7)\n.end\n";
    conure_vm *vm = conure_vm_new();
    conure_module *module, *small;
    conure_value v = {.s = conure_string_of("hello")};

    OK(conure_redirect_stdout(vm, append, out));
    OK(conure_redirect_stderr(vm, append, err));
    OK(conure_module_from_file(vm, "library.pir", &module));
    OK(conure_module_run(vm, module, 2, words));
    OK(call(vm, "speak", "S->", &v));
    CHECK(!strcmp(out, "program word\nhello") && !strcmp(err, "!"));
    OK(conure_redirect_stdout(vm, use_the_vm, vm));
    FAILS(CONURE_EXCEPTION, "the host refused it", call(vm, "speak", "S->", &v));

    snprintf(path, sizeof path, "%s/seven.pbc", argv[1]);
    OK(conure_module_from_memory(vm, "seven.pir", source, strlen(source), &small));
    OK(conure_module_save(vm, small, path));
    FAILS(CONURE_REFUSED, "cannot write", conure_module_save(vm, small, "absent/seven.pbc"));
    conure_module_free(small);
    v.s = conure_string_of("seven.pbc");
    FAILS(CONURE_EXCEPTION, "couldn't find", call(vm, "require", "S->", &v));
    OK(conure_add_library_path(vm, argv[1]));
    OK(call(vm, "require", "S->", &v));
    OK(call(vm, "seven", "->I", &v));
    CHECK(v.i == 7);

    snprintf(path, sizeof path, "%s/eight.pir", argv[1]);
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(".sub eight\n.end\n", file) >= 0 && !fclose(file));
    source = ".include 'eight.pir'\n";
    FAILS(CONURE_REFUSED, "eight.pir", conure_load_memory(vm, "outer.pir", source, strlen(source)));
    OK(conure_add_include_path(vm, argv[1]));
    OK(conure_load_memory(vm, "outer.pir", source, strlen(source)));
    sub(vm, "eight");

    v.s = conure_string_of(path);
    FAILS(CONURE_EXCEPTION, "denied by the sandbox", call(vm, "read_file", "S->S", &v));
    FAILS(CONURE_MISUSE, "flags", conure_set_access(vm, 8));
    OK(conure_set_access(vm, CONURE_ACCESS_ALL & ~CONURE_ACCESS_FILES));
    FAILS(CONURE_EXCEPTION, "denied by the sandbox", call(vm, "read_file", "S->S", &v));
    OK(conure_set_access(vm, CONURE_ACCESS_FILES));
    OK(call(vm, "read_file", "S->S", &v));
    CHECK(is(v.s, ".sub eight\n.end\n"));
    conure_vm_free(vm);

    pthread_t threads[3];
    for (int i = 0; i < 3; i++) CHECK(!pthread_create(&threads[i], NULL, sum_on_own_vm, module));
    for (int i = 0; i < 3; i++) {
        void *finished;
        CHECK(!pthread_join(threads[i], &finished) && conure_vm_free(finished) == CONURE_OK);
    }
    conure_module_free(module);
    return 0;
}
