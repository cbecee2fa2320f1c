/* Sends what a check has found, as an event. Repeats are counted. */
#ifndef JC_CPU_CHECK_FINDING_H
#define JC_CPU_CHECK_FINDING_H

#include "common/event.h"
#include "cpu/memory/allocation.h"

enum { JC_EXIT_AFTER_FINDING = 1 };

/* The other thread of a race, or one that a wait depends on. */
struct jc_other {
    const char *action;
    const void *site; /* NULL if there is no other thread */
    uint3 thread, block;
};

/* All but `kind` and `site` are optional. In a kernel, the running thread is the one meant. */
struct jc_finding {
    const char *kind;
    const void *site; /* with the kind and the other site, tells one finding from another */
    const struct jc_stack *stack; /* the caller's if NULL */
    const uint3 *thread;          /* if not the running one */
    const char *action;
    const char *call;   /* the library function that made the access */
    const char *kernel; /* in host code, the one that it is about */
    const char
        *pattern; /* what the code seems to be doing; a literal, which tells findings apart */
    const void *address;
    size_t size;
    const struct jc_allocation *allocation;
    bool is_shared; /* the address then names the variable */
    bool is_fatal;  /* the program ends with JC_EXIT_AFTER_FINDING */
    bool warns;     /* it fails the cell only under --check */
    struct jc_other other;
    unsigned mask;
    uint64_t blocks;
    /* Adds further members to the event. */
    void (*describe)(struct jc_event *event, const void *context);
    const void *context;
};

void jc_finding_report(const struct jc_finding *finding);
/* One that the runtime words itself. */
void jc_finding_warn(const char *text, const struct jc_stack *stack);

/* Sends the counts that have grown much. The rest are sent at exit. */
void jc_finding_send_counts(void);
void jc_finding_send_all_counts(void);

void jc_finding_add_thread(struct jc_event *event, uint3 thread, uint3 block);
/* The caller closes it. */
void jc_finding_open_allocation(struct jc_event *event, const char *made_by, size_t size,
                                uintptr_t offset);

#endif
