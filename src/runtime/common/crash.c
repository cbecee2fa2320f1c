/* Reports a fatal signal with its stack, then lets it end the program. */
#include "common/crash.h"

#include "common/debug.h"
#include "common/status.h"

#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

enum { HANDLER_STACK_SIZE = 256 * 1024, HANDLER_FRAMES = 8, PAGE = 4096 };

static const int fatal_signals[JC_CRASH_SIGNALS] = {SIGSEGV, SIGBUS,  SIGFPE,
                                                    SIGILL,  SIGABRT, SIGTRAP};
static struct jc_crash_hooks hooks;
static struct jc_crash_survivor survivor;

#if defined(__x86_64__)
#define INSTRUCTION(context) ((uintptr_t)(context)->uc_mcontext.gregs[REG_RIP])
#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.gregs[REG_RSP])
/* Right after a call, before the callee has run. */
#define RETURN_ADDRESS(context) (*(void **)STACK_POINTER(context))
#elif defined(__aarch64__)
#define INSTRUCTION(context) ((uintptr_t)(context)->uc_mcontext.pc)
#define STACK_POINTER(context) ((uintptr_t)(context)->uc_mcontext.sp)
#define RETURN_ADDRESS(context) ((void *)(context)->uc_mcontext.regs[30])
#else
#error "jupyter-cuda runs on x86-64 and arm64"
#endif

void jc_crash_set_hooks(const struct jc_crash_hooks *new_hooks)
{
    hooks = *new_hooks;
}

void jc_crash_set_survivor(const struct jc_crash_survivor *new_survivor)
{
    survivor = *new_survivor;
}

void jc_crash_stack(struct jc_stack *stack, const void *ucontext)
{
    const ucontext_t *context = ucontext;
    void *found[HANDLER_FRAMES + JC_STACK_DEPTH];
    /* Unwinding tables rather than frame pointers, since crashes are often inside libc. */
    int count = backtrace(found, HANDLER_FRAMES + JC_STACK_DEPTH), next = 0;

    while (next < count && (uintptr_t)found[next++] != INSTRUCTION(context))
        continue;
    stack->addresses[0] = (void *)(INSTRUCTION(context) + 1);
    for (stack->depth = 1; next < count && stack->depth < JC_STACK_DEPTH; stack->depth++)
        stack->addresses[stack->depth] = found[next++];
}

static bool is_stack_overflow(uintptr_t address, const ucontext_t *context)
{
    uintptr_t pointer = STACK_POINTER(context), bottom = 0, top;

    if (gettid() == getpid())
        jc_stack_bounds(&bottom, &top);
    if (pointer < bottom + PAGE)
        return address + PAGE >= pointer;
    return address + PAGE >= pointer && address < pointer + PAGE;
}

static void report(int signal, const siginfo_t *info, const ucontext_t *context)
{
    bool has_address =
        (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL;
    struct jc_event event;
    struct jc_stack stack;

    /* The unwinder would itself crash on a call through a bad pointer. */
    if (has_address && (uintptr_t)info->si_addr == INSTRUCTION(context))
        stack = (struct jc_stack){1, {RETURN_ADDRESS(context)}};
    else
        jc_crash_stack(&stack, context);
    jc_event_begin(&event, JC_EVENT_CRASH);
    jc_event_integer(&event, "signal", signal);
    jc_event_stack(&event, &stack);
    if (has_address) {
        jc_event_integer(&event, "address", (long long)(uintptr_t)info->si_addr);
        jc_event_bool(&event, "overflow", is_stack_overflow((uintptr_t)info->si_addr, context));
        if (hooks.describe_address)
            hooks.describe_address(&event, info->si_addr);
    }
    jc_status_flush();
    jc_event_send(&event);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    if ((survivor.claim && survivor.claim(info, INSTRUCTION((const ucontext_t *)context))) ||
        (hooks.intercept && hooks.intercept(number, info, context)))
        return;
    if (!survivor.survive)
        signal(number, SIG_DFL);
    report(number, info, context);
    jc_debug_stop(&(struct jc_debug_stop){.cause = JC_STOP_CRASH});
    if (survivor.survive)
        survivor.survive(number);
    signal(number, SIG_DFL);
    raise(number);
}

static const struct sigaction action = {.sa_sigaction = on_fatal_signal,
                                        .sa_flags = SA_SIGINFO | SA_ONSTACK};

bool jc_crash_is_handled(void)
{
    struct sigaction present;

    return sigaction(SIGSEGV, NULL, &present) == 0 && present.sa_sigaction == on_fatal_signal;
}

void jc_crash_take_over(struct jc_crash_handlers *before)
{
    for (int i = 0; i < JC_CRASH_SIGNALS; i++)
        sigaction(fatal_signals[i], &action, &before->actions[i]);
}

void jc_crash_hand_back(const struct jc_crash_handlers *before)
{
    for (int i = 0; i < JC_CRASH_SIGNALS; i++)
        sigaction(fatal_signals[i], &before->actions[i], NULL);
}

__attribute__((constructor(101))) static void catch_fatal_signals(void)
{
    static char handler_stack[HANDLER_STACK_SIZE];
    uintptr_t bottom, top;
    void *frame;

    /* The first use of either allocates, which a handler must not. */
    backtrace(&frame, 1);
    jc_stack_bounds(&bottom, &top);
    for (int i = 0; i < JC_CRASH_SIGNALS; i++) {
        struct sigaction present;

        /* A sanitizer, or an interpreter that loaded us, keeps its own handlers. */
        if (sigaction(fatal_signals[i], NULL, &present) != 0 || present.sa_handler != SIG_DFL)
            continue;
        sigaction(fatal_signals[i], &action, NULL);
        if (fatal_signals[i] == SIGSEGV)
            sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    }
}
