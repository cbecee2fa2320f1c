/* What stops a kernel as it would stop a GPU: bad addresses, traps and failed assertions. */
#include "cpu/executor/fault.h"

#include "common/crash.h"
#include "common/status.h"
#include "cpu/check/finding.h"
#include "cpu/check/pending.h"
#include "cpu/debug/stepping.h"
#include "cpu/executor/grid.h"
#include "cpu/executor/output.h"
#include "cpu/memory/allocation.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__)
#define INSTRUCTION(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define FRAME(context) ((context)->uc_mcontext.gregs[REG_RBP])
#define STACK_POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#define RETURN_ADDRESS(context) (*(void **)STACK_POINTER(context))
#else
#define INSTRUCTION(context) ((context)->uc_mcontext.pc)
#define FRAME(context) ((context)->uc_mcontext.regs[29])
#define STACK_POINTER(context) ((context)->uc_mcontext.sp)
#define RETURN_ADDRESS(context) ((void *)(context)->uc_mcontext.regs[30])
#endif

enum { NULL_PAGE_BYTES = 1 << 20, STACK_PROBE_BYTES = 64 * 1024 };

static struct {
    atomic_int code;
    bool needs_report;
    char cause[400];
    const char *kernel;
    uint3 thread, block;
    struct jc_stack stack, launch;
} fault;
static atomic_flag has_told_of_division = ATOMIC_FLAG_INIT;

/* A NULL cause means that the fault needs no report. */
static __attribute__((noreturn)) void stop_kernel(cudaError_t code, const char *cause,
                                                  const struct jc_stack *stack)
{
    int none = cudaSuccess;

    if (!jc_self)
        jc_unsupported("calling this device function from host code");
    if (atomic_compare_exchange_strong(&fault.code, &none, code)) {
        fault.needs_report = cause != NULL;
        snprintf(fault.cause, sizeof fault.cause, "%s", cause ? cause : "");
        fault.kernel = jc_self->launch->code.name;
        fault.thread = jc_thread_index;
        fault.block = jc_block_index;
        fault.stack = *stack;
        fault.launch = jc_self->launch->stack;
        if (cause)
            jc_stepping_stop_for(JC_STOP_FAULT, cause, NULL);
    }
    jc_grid_stop();
    jc_block_abandon();
}

void jc_kernel_fault(cudaError_t code, const char *cause, ...)
{
    char text[sizeof fault.cause];
    struct jc_stack stack;
    va_list arguments;

    va_start(arguments, cause);
    vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    jc_capture_stack(&stack);
    stop_kernel(code, text, &stack);
}

void jc_fault_after_finding(cudaError_t code)
{
    stop_kernel(code, NULL, &(struct jc_stack){0});
}

cudaError_t jc_fault_code(void)
{
    return (cudaError_t)fault.code;
}

bool jc_fault_needs_report(void)
{
    return fault.needs_report;
}

void jc_fault_describe(struct jc_event *event, char *cause, size_t cause_size)
{
    snprintf(cause, cause_size, "%s", fault.cause);
    jc_event_open_array(event, "suspects");
    jc_event_open_object(event, NULL);
    jc_event_string(event, "kernel", fault.kernel);
    jc_event_stack(event, &fault.launch);
    jc_event_close(event);
    jc_event_close(event);
    jc_event_open_object(event, "fault");
    jc_finding_add_thread(event, fault.thread, fault.block);
    jc_event_stack(event, &fault.stack);
    jc_event_close(event);
}

void jc_fault_clear(void)
{
    fault.code = cudaSuccess;
    atomic_flag_clear(&has_told_of_division);
}

void jc_trap(void)
{
    jc_kernel_fault(cudaErrorLaunchFailure, "the kernel called __trap()");
}

/* Programs and their users know a GPU's wording. */
void jc_device_assert(const char *condition, const char *file, unsigned line, const char *function)
{
    const void *site = JC_CALLER;
    unsigned lanes = jc_block_converge(site);

    if (jc_fault_code() == cudaSuccess)
        dprintf(STDERR_FILENO,
                "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
                line, function, jc_block_index.x, jc_block_index.y, jc_block_index.z,
                jc_thread_index.x, jc_thread_index.y, jc_thread_index.z, condition);
    /* Every lane that fails here has its say, and then the first of them stops the kernel. */
    if (lanes & (lanes - 1))
        jc_block_converge(site);
    jc_kernel_fault(cudaErrorAssert, "assert(%s) failed", condition);
}

void jc_cannot_run(const char *text)
{
    struct jc_event event;
    struct jc_stack stack;

    jc_capture_stack(&stack);
    jc_output_flush();
    fflush(NULL);
    jc_status_flush();
    jc_event_begin(&event, JC_EVENT_UNSUPPORTED);
    jc_event_string(&event, "text", text);
    jc_event_stack(&event, &stack);
    jc_event_send_failure(&event, true, text);
    _exit(1);
}

void jc_unsupported(const char *what)
{
    char text[300];

    snprintf(text, sizeof text, "the CPU device does not support %s; this needs a GPU", what);
    jc_cannot_run(text);
}

void jc_inline_ptx(void)
{
    jc_unsupported("the inline PTX (asm) that was reached here");
}

/* By frame pointers, which unlike the unwinder cannot fault on a stack that a kernel has damaged.
 */
static void capture_interrupted(struct jc_stack *stack, const siginfo_t *info,
                                const ucontext_t *context)
{
    uintptr_t frame = (uintptr_t)FRAME(context), top = (uintptr_t)jc_block_stack_top(jc_self);
    bool is_bad_call = info->si_signo == SIGSEGV && info->si_addr == (void *)INSTRUCTION(context);
    struct jc_stack callers = {0};

    if (frame < top - 2 * sizeof(void *) &&
        top - frame < jc_self->stacks.size - (size_t)getpagesize())
        jc_stack_walk(&callers, (void *)frame, (const void *)top);
    stack->addresses[0] = (void *)(INSTRUCTION(context) + 1);
    if (is_bad_call && jc_stacks_hold(&jc_self->stacks, (void *)STACK_POINTER(context)))
        stack->addresses[0] = RETURN_ADDRESS(context);
    for (stack->depth = 1; stack->depth <= callers.depth && stack->depth < JC_STACK_DEPTH;
         stack->depth++)
        stack->addresses[stack->depth] = callers.addresses[stack->depth - 1];
}

/* A GPU divides by zero without complaint, and so does arm64. Steps over x86's div or idiv. */
static bool skip_division(ucontext_t *context, const struct jc_stack *stack)
{
#if defined(__x86_64__)
    const unsigned char *code = (const unsigned char *)INSTRUCTION(context);

    while (*code == 0x66 || *code == 0x64 || (*code & 0xf0) == 0x40)
        code++;
    if ((*code++ & 0xfe) != 0xf6)
        return false;

    unsigned mode = *code >> 6, base = *code & 7;
    code++;
    if (mode != 3 && base == 4)
        base = *code++ & 7;
    code += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    INSTRUCTION(context) = (greg_t)code;
    context->uc_mcontext.gregs[REG_RDX] = context->uc_mcontext.gregs[REG_RAX];
    context->uc_mcontext.gregs[REG_RAX] = -1;
    if (!atomic_flag_test_and_set(&has_told_of_division))
        jc_finding_warn("A kernel divided an integer by zero. As on a GPU it goes on, with a "
                        "meaningless result.",
                        stack);
    return true;
#else
    (void)context;
    (void)stack;
    return false;
#endif
}

static cudaError_t explain_signal(const siginfo_t *info, const ucontext_t *context, char *cause,
                                  size_t size)
{
    uintptr_t address = (uintptr_t)info->si_addr;

    if (info->si_signo != SIGSEGV && info->si_signo != SIGBUS) {
        snprintf(cause, size, "the kernel reached code that can never be meant to run");
        return cudaErrorIllegalInstruction;
    }
    if (info->si_code == SI_KERNEL || info->si_signo == SIGBUS) {
        bool is_checked = jc_program.checks != JC_CHECKS_OFF;

        /* A check would have seen a wild address first. */
        snprintf(cause, size,
                 "the kernel used %s address that is not a multiple of its type's alignment",
                 is_checked ? "an" : "a wild address, or an");
        return is_checked ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress;
    }
    if (address - (uintptr_t)jc_block_stack_top(jc_self) < STACK_PROBE_BYTES)
        snprintf(cause, size, "a thread went far beyond the end of one of its own arrays");
    else if (address - (uintptr_t)STACK_POINTER(context) + STACK_PROBE_BYTES <
             2 * STACK_PROBE_BYTES)
        snprintf(cause, size,
                 "a thread ran out of stack; if the recursion does end, raise cudaLimitStackSize");
    else if (address < NULL_PAGE_BYTES)
        snprintf(cause, size, "the kernel used a null pointer");
    else
        snprintf(cause, size, "the kernel used the address %p, where there is no memory",
                 info->si_addr);
    return cudaErrorIllegalAddress;
}

static bool intercept_in_kernel(int signal, const siginfo_t *info, ucontext_t *context)
{
    char cause[sizeof fault.cause];
    struct jc_stack stack;

    if (signal == SIGABRT || info->si_code <= 0)
        return false;
    capture_interrupted(&stack, info, context);
    if (signal == SIGFPE && skip_division(context, &stack))
        return true;

    cudaError_t code = explain_signal(info, context, cause, sizeof cause);
    /* The handler never returns, which is what would have unblocked the signal. */
    pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, NULL);
    stop_kernel(code, cause, &stack);
}

static bool was_writing(const ucontext_t *context)
{
#if defined(__x86_64__)
    return context->uc_mcontext.gregs[REG_ERR] & 2;
#else
    const struct _aarch64_ctx *record = (const void *)context->uc_mcontext.__reserved;

    while (record->magic && record->magic != ESR_MAGIC)
        record = (const void *)((const char *)record + record->size);
    return record->magic && ((const struct esr_context *)record)->esr & 1 << 6;
#endif
}

/* With a GPU, host code that touches device memory crashes, so the program ends here too. */
static bool intercept(int signal, siginfo_t *info, void *context)
{
    if (jc_self)
        return intercept_in_kernel(signal, info, context);

    const struct jc_allocation *allocation =
        signal == SIGSEGV ? jc_allocation_near(info->si_addr) : NULL;
    if (!allocation)
        return false;
    if (allocation->type != cudaMemoryTypeDevice)
        return info->si_addr != (void *)INSTRUCTION((ucontext_t *)context) &&
               jc_pending_admit_host(info->si_addr, 1, was_writing(context), context);

    struct jc_stack stack;
    jc_crash_stack(&stack, context);
    jc_finding_report(&(struct jc_finding){.kind = "device_pointer",
                                           .site = stack.addresses[0],
                                           .stack = &stack,
                                           .address = info->si_addr,
                                           .allocation = allocation,
                                           .is_fatal = true});
    jc_status_flush();
    _exit(JC_EXIT_AFTER_FINDING);
}

__attribute__((constructor(102))) static void catch_faults(void)
{
    jc_crash_set_hooks(&(struct jc_crash_hooks){.intercept = intercept});
}
