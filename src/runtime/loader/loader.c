/*
 * Runs a program that was linked as a shared object, so that the GPU can be set up while the
 * program is still being built, and the reply need not wait for it to be taken down.
 *
 * Usage: loader GATE context|none PROGRAM [ARGUMENT...]
 * It loads PROGRAM once a byte arrives in the named pipe GATE.
 */
#include "common/event.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { NOT_STARTED = 127, WIPED_STACK = 512 << 10 };

static void *program;

/* The program's CUDA runtime adopts this context, or meets the same failure and reports it. */
static void make_context(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *context;
    int (*initialize)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
    int (*retain)(void **, int) = driver ? dlsym(driver, "cuDevicePrimaryCtxRetain") : NULL;

    if (initialize && retain && initialize(0) == 0)
        retain(&context, 0);
}

static bool pass_gate(const char *path)
{
    int gate = open(path, O_RDONLY | O_CLOEXEC);
    char byte;
    bool passed = gate >= 0 && read(gate, &byte, 1) == 1;

    if (gate >= 0)
        close(gate);
    return passed;
}

/* ld.so would run these only together with the driver's own, which are slow. */
static void run_destructors(void)
{
    struct link_map *map;
    void (**functions)(void) = NULL;
    size_t count = 0;

    if (!program || dlinfo(program, RTLD_DI_LINKMAP, &map) != 0)
        return;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_FINI_ARRAY)
            functions = (void (**)(void))(map->l_addr + entry->d_un.d_ptr);
        else if (entry->d_tag == DT_FINI_ARRAYSZ)
            count = entry->d_un.d_val / sizeof *functions;
    }
    while (functions && count)
        functions[--count]();
}

/* Registered before the program is loaded, so it runs after all of the program's handlers. */
static void report_exit(int status, void *unused)
{
    struct jc_event event;

    (void)unused;
    run_destructors();
    /* As exit() flushes: fflush(NULL) would wait for a thread that is blocked in a read. */
    fcloseall();
    jc_event_begin(&event, JC_EVENT_EXITED);
    jc_event_integer(&event, "status", status);
    jc_event_send(&event);
    _exit(status);
}

/* A forgotten initialiser should find what it would in a new process, not the driver's litter. */
__attribute__((noinline)) static void wipe_stack(void)
{
    char used[WIPED_STACK];

    explicit_bzero(used, sizeof used);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return NOT_STARTED;
    if (strcmp(argv[2], "context") == 0)
        make_context();
    if (!pass_gate(argv[1]))
        return NOT_STARTED;
    argc -= 3;
    argv += 3;
    program_invocation_name = argv[0];
    program_invocation_short_name = basename(argv[0]);
    prctl(PR_SET_NAME, program_invocation_short_name);
    on_exit(report_exit, NULL);

    program = dlopen(argv[0], RTLD_LAZY);
    int (*program_main)(int, char **, char **) = program ? dlsym(program, "main") : NULL;
    if (!program_main) {
        fprintf(stderr, "%s\n", dlerror());
        return NOT_STARTED;
    }
    wipe_stack();
    errno = 0;
    return program_main(argc, argv, environ);
}
