/* Budgets and interrupts stop a call, and leave the VM usable. */
#include "check.h"

static const char *SOURCE =
    ".sub count\n.param int limit\nagain: inc $I0\nif $I0 != limit goto again\n.return ($I0)\n.end\n"
    ".sub grab\n.param int size\n$S0 = repeat 'a', size\n.return (size)\n.end\n";

static void stops(conure_vm *vm, conure_stop reason, const char *name, int64_t argument) {
    conure_value value = {.i = argument};
    FAILS(CONURE_STOPPED, "", call(vm, name, "I->I", &value));
    CHECK(conure_stop_reason(vm) == reason && strstr(conure_error_backtrace(vm), name));
}

static void counts_to(conure_vm *vm, int64_t limit) {
    conure_value value = {.i = limit};
    OK(call(vm, "count", "I->I", &value));
    CHECK(value.i == limit);
}

static void double_the_ops(void *data, conure_stop reason, conure_budgets *budgets) {
    CHECK(reason == CONURE_STOP_OPS);
    ++*(int *)data;
    budgets->max_ops *= 2;
}

int main(void) {
    conure_vm *vm = conure_vm_new();
    conure_interrupter *interrupter;
    int extensions = 0;
    OK(conure_set_budgets(vm, (conure_budgets){.max_ops = 1000}));
    OK(conure_load_memory(vm, "budgets.pir", SOURCE, strlen(SOURCE)));
    stops(vm, CONURE_STOP_OPS, "count", -1);
    counts_to(vm, 400);

    OK(conure_on_budget_exhausted(vm, double_the_ops, &extensions));
    counts_to(vm, 1500);
    CHECK(extensions == 2);
    OK(conure_on_budget_exhausted(vm, NULL, NULL));

    OK(conure_set_budgets(vm, (conure_budgets){.max_memory = 8 << 20}));
    stops(vm, CONURE_STOP_MEMORY, "grab", 1 << 30);
    OK(conure_set_budgets(vm, (conure_budgets){.timeout_microseconds = 20000}));
    stops(vm, CONURE_STOP_TIMEOUT, "count", -1);

    OK(conure_set_budgets(vm, (conure_budgets){0}));
    OK(conure_interrupter_new(vm, &interrupter));
    conure_interrupt(interrupter);
    stops(vm, CONURE_STOP_INTERRUPT, "count", -1);
    counts_to(vm, 5000);
    CHECK(conure_vm_free(vm) == CONURE_OK);
    conure_interrupter_free(interrupter);
    return 0;
}
