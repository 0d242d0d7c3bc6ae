/* The harness of tasks.c and tasks_lua.c: `PROGRAM TASK N` does a task N times and prints a checksum. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *start(void);
static void stop(void *vm);
static void *start_with_code(void);
static int64_t add(void *vm, int64_t n);
static int64_t strings(void *vm, int64_t n);
static int64_t method(void *vm, int64_t n);
static int64_t callback(void *vm, int64_t n);

static const char *const WORDS[4] = {"parakeet", "macaw", "cockatoo", "lorikeet"};

static int64_t resident_bytes(void) {
    long size, resident;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%ld %ld", &size, &resident) != 2) exit(1);
    fclose(file);
    return resident * sysconf(_SC_PAGESIZE);
}

/* The memory that each of `n` VMs holds. */
static int64_t idle(void *(*make)(void), int64_t n) {
    stop(make());
    int64_t before = resident_bytes();
    for (int64_t i = 0; i < n; i++) make();
    return (resident_bytes() - before) / n;
}

static void *add_on_own_vm(void *count) {
    void *vm = start_with_code();
    *(int64_t *)count = add(vm, *(int64_t *)count);
    stop(vm);
    return NULL;
}

static int64_t on_threads(int count, int64_t n) {
    pthread_t threads[2];
    int64_t sums[2] = {n, n};
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, add_on_own_vm, &sums[i]);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    return sums[count - 1];
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const char *task = argv[1];
    int64_t n = atoll(argv[2]), result = 0;
    if (!strcmp(task, "strings")) result = strings(start_with_code(), n);
    else if (!strcmp(task, "method")) result = method(start_with_code(), n);
    else if (!strcmp(task, "callback")) result = callback(start_with_code(), n);
    else if (!strcmp(task, "lifetime")) for (; result < n; result++) stop(start());
    else if (!strcmp(task, "idle")) result = idle(start, n);
    else if (!strcmp(task, "idle-loaded")) result = idle(start_with_code, n);
    else if (!strcmp(task, "one-thread")) result = on_threads(1, n);
    else if (!strcmp(task, "two-threads")) result = on_threads(2, n);
    else return 2;
    printf("%lld\n", (long long)result);
    return 0;
}
