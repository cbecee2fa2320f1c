/*
 * A cell is left by a jump, and is stopped only in its own code: a jump out of malloc() or the
 * driver would leave their locks held. Code that may not run faults, which finds the moment.
 */
#include "live/cell.h"

#include "common/crash.h"
#include "common/stack.h"
#include "live/device.h"
#include "live/frames.h"
#include "live/modules.h"
#include "live/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { WAIT_MICROSECONDS = 1000, MOST_WAITS_FOR_THREADS = 500 };
#define NUDGE SIGRTMAX
#ifdef __aarch64__
#define RETURN_REGISTER "x30"
#else
#define RETURN_REGISTER "rip"
#endif

typedef void terminate_handler(void);
terminate_handler *set_terminate(terminate_handler *handler) __asm__("_ZSt13set_terminatePFvvE");
void __cxa_end_catch(void);
_Noreturn void __real__exit(int status);
_Noreturn void __real_exit(int status);

static pid_t process;
static pthread_t main_thread;
static ucontext_t home;
static struct jc_cell_end end;
static atomic_bool is_running, is_ending, may_have_killed_children;
static void (*cell_code)(void), (*give_up)(void);
static terminate_handler *describe_exception;

static bool is_main_thread(void)
{
    return pthread_equal(pthread_self(), main_thread);
}

static void unblock_signals(void)
{
    sigset_t none;

    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void go_home(void)
{
    setcontext(&home);
    abort();
}

/* The first reason counts. A thread that a library has started has nowhere to go, and stays. */
static _Noreturn void leave(struct jc_cell_end how)
{
    bool is_at_top = is_main_thread() && !jc_threads_can_leave();

    if (!atomic_exchange(&is_ending, true))
        end = how;
    if (how.signal || how.status || !is_at_top)
        jc_threads_dismiss();
    if (!is_at_top || !is_running || jc_live_device_is_in_kernel()) {
        if (is_running)
            jc_modules_forbid_code(true);
        unblock_signals();
        jc_live_device_stop_kernel();
    }
    if (jc_threads_can_leave())
        jc_threads_leave();
    if (is_main_thread() && !is_running)
        give_up();
    if (is_main_thread())
        go_home();
    for (;;)
        pause();
}

_Noreturn void __wrap_exit(int status)
{
    if (getpid() != process)
        __real_exit(status);
    leave((struct jc_cell_end){.status = status});
}

_Noreturn void __wrap__exit(int status)
{
    if (getpid() != process)
        __real__exit(status);
    leave((struct jc_cell_end){.status = status});
}

_Noreturn void __wrap__Exit(int status) __attribute__((alias("__wrap__exit")));
_Noreturn void __wrap_quick_exit(int status) __attribute__((alias("__wrap__exit")));
_Noreturn void jc_live_rest(int status) __attribute__((alias("__wrap_exit")));

void jc_cell_returned(int status)
{
    if (getpid() != process)
        __real_exit(status);
    leave((struct jc_cell_end){.status = status, .has_returned = true});
}

void jc_cell_end_process(int status)
{
    __real__exit(status);
}

static bool claim_forbidden_code(const siginfo_t *info, uintptr_t instruction)
{
    if (info->si_signo != SIGSEGV || !jc_modules_hold_code(instruction) ||
        (uintptr_t)info->si_addr - instruction >= 16)
        return false;
    if (is_running && is_ending &&
        (is_main_thread() || jc_live_device_is_in_kernel() || jc_threads_is_dismissed()))
        leave(end);
    while (is_running && is_ending)
        usleep(WAIT_MICROSECONDS);
    jc_modules_forbid_code(false);
    return true;
}

static void survive(int signal)
{
    if (getpid() == process)
        leave((struct jc_cell_end){.signal = signal});
}

/* Between cells it comes from flushing a stream, which then merely fails. */
static void on_broken_pipe(int number)
{
    if (getpid() != process) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (is_running) {
        survive(number);
    }
}

/* The library describes only a process's first uncaught exception, so a child does it. */
static void on_terminate(void)
{
    pid_t child = fork();

    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        describe_exception();
    }
    waitpid(child, NULL, 0);
    __cxa_end_catch();
    abort();
}

static void do_nothing(int signal)
{
    (void)signal;
}

void jc_cell_prepare(void (*give_up_process)(void))
{
    process = getpid();
    main_thread = pthread_self();
    give_up = give_up_process;
    describe_exception = set_terminate(on_terminate);
    jc_crash_set_survivor(&(struct jc_crash_survivor){claim_forbidden_code, survive});
    sigaction(NUDGE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_broken_pipe}, NULL);
    /* VS Code interrupts each descendant itself, and then tells the kernel. */
    sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    unblock_signals();
}

/* A debugger would read on beyond this frame, and cuda-gdb fails on what it finds there. */
static void be_outermost_frame(void)
{
    __asm__ volatile(".cfi_undefined " RETURN_REGISTER);
    cell_code();
    __asm__ volatile("" : : : "memory");
}

void jc_cell_run(void (*code)(void))
{
    char *bottom = jc_frames_make_room();
    ucontext_t cell;

    if (!bottom || getcontext(&cell) != 0) {
        fputs("The notebook's variables have used up its stack. Free it with %reset.\n", stderr);
        end.status = EXIT_FAILURE;
        return;
    }
    cell.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = (size_t)(jc_frames.floor - bottom)};
    cell.uc_link = &home;
    cell_code = code;
    makecontext(&cell, be_outermost_frame, 0);
    jc_stack_move((uintptr_t)bottom, (uintptr_t)jc_frames.floor);
    is_running = true;
    swapcontext(&home, &cell);
    /* Not for ever, since one may wait on a lock or a condition, where no signal reaches it. */
    for (int i = 0; i < MOST_WAITS_FOR_THREADS && jc_threads_signal_dismissed(0); i++)
        usleep(WAIT_MICROSECONDS);
    is_running = false;
    if (is_ending && (end.was_stopped || end.signal || end.status))
        jc_modules_forbid_code(false);
    jc_frames_tidy(bottom);
}

void jc_cell_collect_killed_children(void)
{
    siginfo_t child;

    if (!atomic_exchange(&may_have_killed_children, false))
        return;
    while (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid &&
           child.si_code == CLD_KILLED && child.si_status == SIGKILL)
        waitpid(child.si_pid, NULL, WNOHANG);
}

void jc_cell_forget_end(void)
{
    jc_threads_begin_cell();
    end = (struct jc_cell_end){0};
    is_ending = false;
}

struct jc_cell_end jc_cell_end(void)
{
    return end;
}

void jc_cell_stop(void)
{
    jc_threads_dismiss();
    is_ending = true;
    end.was_stopped = true;
    may_have_killed_children = true;
}

/* The signal cuts short a sleep or a read, which then returns to the cell's code. */
void jc_cell_urge(void)
{
    if (!is_running || !is_ending)
        return;
    jc_modules_forbid_code(true);
    pthread_kill(main_thread, NUDGE);
    jc_threads_signal_dismissed(NUDGE);
}
