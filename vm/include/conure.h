/* Conure, a VM for PIR, as a C library. This header is its reference; docs/embedding.md is the guide.
 *
 *     conure_vm *vm = conure_vm_new();
 *     conure_handle add;
 *     conure_signature signature;
 *     conure_value args[2] = {{.i = 2}, {.i = 3}}, sum;
 *     conure_load_file(vm, "add.pir");
 *     conure_find_sub(vm, "add", &add);
 *     conure_signature_new(vm, "II->I", &signature);     once for each shape of call
 *     conure_call(vm, add, signature, args, &sum);       as often as you like
 *     conure_vm_free(vm);
 *
 * Errors. A function that can fail returns a status. The VM stays usable, and the library never ends
 * the process. Null pointers, stale handles and handles of another VM are reported, not followed.
 *
 * Threads. One thread at a time may use a VM, and it may be any thread. VMs share nothing but modules.
 *
 * Callbacks must return: do not leave one by longjmp or a C++ exception.
 */
#ifndef CONURE_H
#define CONURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors */

typedef enum conure_status {
    CONURE_OK = 0,
    CONURE_EXCEPTION = 1, /* PIR threw an exception and did not catch it. */
    CONURE_EXIT = 2,      /* The program asked to end; see conure_exit_status. */
    CONURE_REFUSED = 3,   /* A file could not be read, written, assembled or verified. */
    CONURE_MISUSE = 4,    /* A bad pointer, handle, signature, type or name. */
    CONURE_BROKEN = 5,    /* A bug in Conure. This VM can now only be freed. */
    CONURE_STOPPED = 6    /* A budget ran out, or you interrupted; see conure_stop_reason. */
} conure_status;

typedef struct conure_vm conure_vm;

/* The last failure's message; its backtrace, a line for each frame; and for CONURE_EXIT, the status.
 * The texts are never null, and last until the next failure. */
const char *conure_error_message(conure_vm *vm);
const char *conure_error_backtrace(conure_vm *vm);
int64_t conure_exit_status(conure_vm *vm);

/* ---- Values */

/* Keeps a PMC alive until conure_release or conure_vm_free. Every function that gives you a PMC
 * gives you a new handle. */
typedef uint64_t conure_handle;

/* The null PMC. It needs no release. */
#define CONURE_NULL ((conure_handle)0)

/* UTF-8, or else the bytes of a binary string. The null string has null `data`.
 *
 * Strings that you pass are copied. Those that you receive end in a NUL, which `length` does not
 * count. A result lasts until the next call that gives a string, and may be passed to that call. */
typedef struct conure_string {
    const char *data;
    size_t length;
} conure_string;

/* A value whose type is given by a signature or a conure_type. */
typedef union conure_value {
    int64_t i;
    double n;
    conure_string s;
    conure_handle p;
} conure_value;

typedef enum conure_type {
    CONURE_INT = 'I',
    CONURE_NUM = 'N',
    CONURE_STRING = 'S',
    CONURE_PMC = 'P'
} conure_type;

/* A value that carries its type. The four functions after conure_string_of make them. */
typedef struct conure_any {
    conure_type type;
    conure_value as;
} conure_any;

static inline conure_string conure_string_of(const char *text) {
    conure_string string = {text, text ? strlen(text) : 0};
    return string;
}

static inline conure_any conure_int(int64_t value) {
    conure_any any = {CONURE_INT, {value}};
    return any;
}

static inline conure_any conure_num(double value) {
    conure_any any = {CONURE_NUM, {0}};
    any.as.n = value;
    return any;
}

static inline conure_any conure_text(const char *text) {
    conure_any any = {CONURE_STRING, {0}};
    any.as.s = conure_string_of(text);
    return any;
}

static inline conure_any conure_pmc(conure_handle handle) {
    conure_any any = {CONURE_PMC, {0}};
    any.as.p = handle;
    return any;
}

conure_status conure_release(conure_vm *vm, conure_handle handle);

/* Another handle to the same PMC, which outlasts any running host function. */
conure_status conure_keep(conure_vm *vm, conure_handle handle, conure_handle *kept);

/* The Exception behind the last CONURE_EXCEPTION, with its payload and type; or null. */
conure_status conure_error_exception(conure_vm *vm, conure_handle *exception);

/* ---- VMs */

/* A new VM, in a sandbox. */
conure_vm *conure_vm_new(void);

/* Frees the VM with all its handles and signatures. Null is ignored. From inside one of the VM's own
 * callbacks, this does nothing and returns CONURE_MISUSE. */
conure_status conure_vm_free(conure_vm *vm);

enum {
    CONURE_ACCESS_FILES = 1,
    CONURE_ACCESS_PROCESSES = 2, /* A command can do anything that your user can. */
    CONURE_ACCESS_ENVIRONMENT = 4,
    CONURE_ACCESS_ALL = 7
};

/* Sets what programs may reach, beyond the standard streams and the code on the search paths. Files
 * that you load or save yourself need no grant. */
conure_status conure_set_access(conure_vm *vm, uint32_t grants);

/* Sets the recursion limit, which starts at 1000. */
conure_status conure_set_max_depth(conure_vm *vm, size_t max_depth);

/* Puts a folder first among those that `.include` searches, or `load_bytecode` and `load_language`. */
conure_status conure_add_include_path(conure_vm *vm, const char *folder);
conure_status conure_add_library_path(conure_vm *vm, const char *folder);

/* Takes all of `bytes`, or returns false, which makes the program's write throw. It cannot use the VM. */
typedef bool (*conure_writer)(void *data, const char *bytes, size_t length);

/* Sends a standard stream to `writer`, whose `data` must last until it is replaced or the VM is
 * freed. Output is flushed before a call returns to you and before a host function runs. */
conure_status conure_redirect_stdout(conure_vm *vm, conure_writer writer, void *data);
conure_status conure_redirect_stderr(conure_vm *vm, conure_writer writer, void *data);

/* Frees whatever neither a handle nor a program can reach. This also happens by itself. */
conure_status conure_collect(conure_vm *vm);

/* ---- Budgets
 *
 * A call that exceeds a budget, or is interrupted, returns CONURE_STOPPED. PIR cannot catch that, and
 * the VM stays usable. Code runs without checks unless you ask for them before the VM's first call:
 * with max_ops for max_ops, and with any budget or an interrupter for the rest. Asking too late is
 * CONURE_MISUSE; changing the amounts later is fine. */

/* What each of your calls may use, with all that it calls in turn. Zero is no limit. */
typedef struct conure_budgets {
    uint64_t max_ops;
    uint64_t timeout_microseconds;
    size_t max_memory; /* Bytes that the VM holds in all. */
} conure_budgets;

typedef enum conure_stop {
    CONURE_STOP_NONE = 0,
    CONURE_STOP_OPS = 1,
    CONURE_STOP_TIMEOUT = 2,
    CONURE_STOP_MEMORY = 3,
    CONURE_STOP_INTERRUPT = 4
} conure_stop;

conure_status conure_set_budgets(conure_vm *vm, conure_budgets budgets);

/* Why the last failure was CONURE_STOPPED; CONURE_STOP_NONE if it was not. */
conure_stop conure_stop_reason(conure_vm *vm);

/* Called when a budget runs out. If it raises that budget, the program carries on, and the change
 * lasts until your call returns. It cannot use the VM. */
typedef void (*conure_extender)(void *data, conure_stop reason, conure_budgets *budgets);

/* `data` must last until the extender is replaced, perhaps by null, or the VM is freed. */
conure_status conure_on_budget_exhausted(conure_vm *vm, conure_extender extender, void *data);

/* Stops a VM's calls from any thread, but not from a signal handler. It may outlive the VM. */
typedef struct conure_interrupter conure_interrupter;

conure_status conure_interrupter_new(conure_vm *vm, conure_interrupter **interrupter);
void conure_interrupter_free(conure_interrupter *interrupter);

/* Stops the running call; if none is running, the next one. */
void conure_interrupt(const conure_interrupter *interrupter);

/* ---- Loading
 *
 * Code is bytecode if it starts as bytecode does or its name ends in .pbc, PASM if its name ends in
 * .pasm, and otherwise PIR. Loading installs its subs and runs those marked :load, but not :main. */

conure_status conure_load_file(conure_vm *vm, const char *path);

/* `name` is what messages and backtraces call it. */
conure_status conure_load_memory(conure_vm *vm, const char *name, const void *bytes, size_t length);

/* Verified code. It outlasts the VM that made it, and many threads may load it at once. */
typedef struct conure_module conure_module;

/* Assembles or verifies code without loading it. Its :immediate and :postcomp subs run in `vm`. */
conure_status conure_module_from_file(conure_vm *vm, const char *path, conure_module **module);
conure_status conure_module_from_memory(conure_vm *vm, const char *name, const void *bytes,
                                        size_t length, conure_module **module);
void conure_module_free(conure_module *module);

conure_status conure_module_load(conure_vm *vm, const conure_module *module);

/* Runs the module as a program: its :init subs, then its main sub, which receives `argv`. */
conure_status conure_module_run(conure_vm *vm, const conure_module *module, size_t argc,
                                const char *const *argv);

/* Writes its .pbc file. If that fails, `path` keeps what it held. */
conure_status conure_module_save(conure_vm *vm, const conure_module *module, const char *path);

/* ---- Names
 *
 * "Geometry;area" is `area` in the namespace ['Geometry'] of the HLL 'parrot'. A name that starts
 * with a semicolon starts above the HLLs, as in ";tcl;eval". */

/* CONURE_MISUSE if there is no such sub. */
conure_status conure_find_sub(conure_vm *vm, const char *name, conure_handle *sub);

/* Null if there is no such global. */
conure_status conure_get_global(conure_vm *vm, const char *name, conure_handle *value);
conure_status conure_set_global(conure_vm *vm, const char *name, conure_any value);

/* The method that a call would find. It takes the invocant as its first argument. */
conure_status conure_find_method(conure_vm *vm, conure_handle object, const char *name,
                                 conure_handle *method);

/* ---- Calls */

/* The shape of a call. It lasts as long as its VM, and the same text gives the same signature. */
typedef uint64_t conure_signature;

/* `text` is ARGUMENTS->RESULTS, such as "II->I" or "PiS->". Each value is I, N, S or P, or one of:
 *
 *     passed or received   Pi              the invocant, which comes first
 *                          I(width)        :named('width')
 *                          Pc              :call_sig
 *     passed               Pf  Pfn         :flat, and :flat :named
 *                          Sn              the name of the next value
 *     received             Io  Io(width)   :optional
 *                          Ip              the :opt_flag of the value before
 *                          Ps  Psn         :slurpy, and :slurpy :named
 *
 * Each capital letter outside parentheses stands for one conure_value. */
conure_status conure_signature_new(conure_vm *vm, const char *text, conure_signature *signature);

/* Calls a sub or anything else invokable, or resumes a coroutine. Values are converted and counted
 * as in a call from PIR, so a missing result is zero or null. The two arrays may overlap, and either
 * may be null if it would be empty. */
conure_status conure_call(conure_vm *vm, conure_handle callee, conure_signature signature,
                          const conure_value *arguments, conure_value *results);

/* Like conure_call, for the method `name` of the first argument. */
conure_status conure_call_method(conure_vm *vm, const char *name, conure_signature signature,
                                 const conure_value *arguments, conure_value *results);

/* Whether a coroutine's last call returned, rather than yielded. Each conure_clone of a coroutine
 * runs on its own. */
conure_status conure_is_finished(conure_vm *vm, conure_handle coroutine, bool *is_finished);

/* ---- Host functions */

/* Reads `arguments`, fills `results`, which start as zero, and returns CONURE_OK. It may call back in.
 * To throw, return the status of conure_throw, or of any call that failed.
 *
 * Its string arguments last until it returns. Then its string results are copied, and the handles
 * that it received or made are released, except those from conure_keep. */
typedef conure_status (*conure_function)(conure_vm *vm, void *data, const conure_value *arguments,
                                         conure_value *results);

/* Runs when the function is collected or its VM is freed. It cannot use the VM. */
typedef void (*conure_destructor)(void *data);

/* Makes a PMC that PIR calls like a sub; conure_set_global gives it a name. The function receives
 * what is before the arrow of `signature`, and passes back the rest. `destructor` may be null, and
 * is not called if this fails. */
conure_status conure_function_new(conure_vm *vm, const char *signature, conure_function function,
                                  void *data, conure_destructor destructor, conure_handle *made);

/* Both give the status that a host function returns to throw. */
conure_status conure_throw(conure_vm *vm, const char *message);
conure_status conure_throw_exception(conure_vm *vm, conure_handle exception);

/* A copy that lasts until the running host function's results have been read: for returning a string
 * from its own stack, or from one of several calls. */
conure_status conure_copy_string(conure_vm *vm, const void *data, size_t length, conure_string *copy);

/* ---- PMCs
 *
 * Each of these does what the op of the same meaning does, so a class's overrides apply. A result is
 * converted to `type`. */

/* `new`, of a class or of its name, such as "Hash" or "Geometry;Point". `initializer` may be null. */
conure_status conure_new(conure_vm *vm, conure_any of_class, conure_handle initializer,
                         conure_handle *made);
conure_status conure_box(conure_vm *vm, conure_any value, conure_handle *boxed);
conure_status conure_clone(conure_vm *vm, conure_handle pmc, conure_handle *copy);

conure_status conure_type_name(conure_vm *vm, conure_handle pmc, conure_string *name);
conure_status conure_is_true(conure_vm *vm, conure_handle pmc, bool *is_true);
conure_status conure_is_same(conure_vm *vm, conure_handle one, conure_handle other, bool *is_same);

conure_status conure_get_value(conure_vm *vm, conure_handle pmc, conure_type type, conure_value *value);

/* A scalar takes the value; an array takes an int as its length. */
conure_status conure_set_value(conure_vm *vm, conure_handle pmc, conure_any value);

/* Arrays and hashes. */
conure_status conure_elements(conure_vm *vm, conure_handle pmc, int64_t *count);
conure_status conure_get(conure_vm *vm, conure_handle pmc, conure_any key, conure_type type,
                         conure_value *value);
conure_status conure_set(conure_vm *vm, conure_handle pmc, conure_any key, conure_any value);
conure_status conure_exists(conure_vm *vm, conure_handle pmc, conure_any key, bool *exists);
conure_status conure_delete(conure_vm *vm, conure_handle pmc, conure_any key);
conure_status conure_push(conure_vm *vm, conure_handle pmc, conure_any value);
conure_status conure_pop(conure_vm *vm, conure_handle pmc, conure_type type, conure_value *value);
conure_status conure_shift(conure_vm *vm, conure_handle pmc, conure_type type, conure_value *value);

/* Walks an array's elements or a hash's keys: conure_shift it while conure_is_true. */
conure_status conure_iterator(conure_vm *vm, conure_handle pmc, conure_handle *iterator);

/* Objects. */
conure_status conure_get_attribute(conure_vm *vm, conure_handle object, const char *name,
                                   conure_type type, conure_value *value);
conure_status conure_set_attribute(conure_vm *vm, conure_handle object, const char *name,
                                   conure_any value);

#ifdef __cplusplus
}
#endif

#endif
