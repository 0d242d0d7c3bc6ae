/* A thousand VMs, each freed with a handle, a host function and an error outstanding. */
#include "check.h"

static conure_status identity(conure_vm *vm, void *data, const conure_value *args, conure_value *results) {
    (void)vm, (void)data;
    results[0] = args[0];
    return CONURE_OK;
}

int main(void) {
    const char *source = ".sub run\n.param pmc f\n$S0 = f('lost')\ndie $S0\n.end\n";
    conure_vm *vm = conure_vm_new();
    conure_module *module;
    OK(conure_module_from_memory(vm, "run.pir", source, strlen(source), &module));
    conure_vm_free(vm);
    for (int i = 0; i < 1000; i++) {
        conure_value function;
        vm = conure_vm_new();
        OK(conure_module_load(vm, module));
        OK(conure_function_new(vm, "S->S", identity, malloc(1), free, &function.p));
        FAILS(CONURE_EXCEPTION, "lost", call(vm, "run", "P->", &function));
        CHECK(conure_vm_free(vm) == CONURE_OK);
    }
    conure_module_free(module);
    return 0;
}
