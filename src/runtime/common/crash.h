/* Reports a fatal signal with its stack, then lets it end the program. Installs itself. */
#ifndef JC_COMMON_CRASH_H
#define JC_COMMON_CRASH_H

#include "common/event.h"

#include <signal.h>

/* Both run in the signal handler, on the alternate stack if the thread has one; both may be NULL.
 */
struct jc_crash_hooks {
    /* Returns true if it has dealt with the signal, and the program goes on. It may also jump. */
    bool (*intercept)(int signal, siginfo_t *info, void *ucontext);
    /*
     * If the address is device memory, adds the object "allocation", with "size", "offset",
     * "freed" and the stack that made it.
     */
    void (*describe_address)(struct jc_event *event, const void *address);
};

void jc_crash_set_hooks(const struct jc_crash_hooks *hooks);

/* Whether a bad access would come to the hooks, and not to a handler of the program's. */
bool jc_crash_is_handled(void);

/* The stack of the code that a signal interrupted, starting at the faulting instruction. */
void jc_crash_stack(struct jc_stack *stack, const void *ucontext);

/* For a process that goes on after a crash. Both run in the handler, and may jump. */
struct jc_crash_survivor {
    /* Asked first. Returns true if the signal is its own doing, and the program goes on. */
    bool (*claim)(const siginfo_t *info, uintptr_t instruction);
    /* After the report. If it returns, the program ends. */
    void (*survive)(int signal);
};

void jc_crash_set_survivor(const struct jc_crash_survivor *survivor);

enum { JC_CRASH_SIGNALS = 6 };

struct jc_crash_handlers {
    struct sigaction actions[JC_CRASH_SIGNALS];
};

/* For a while, from an interpreter that has handlers of its own. */
void jc_crash_take_over(struct jc_crash_handlers *before);
void jc_crash_hand_back(const struct jc_crash_handlers *before);

#endif
