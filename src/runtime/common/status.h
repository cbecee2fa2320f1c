/*
 * Reports the CUDA calls that failed, and the places where the program looked at an error.
 * Repeats are counted, not sent again. The kernel decides what fails the cell.
 */
#ifndef JC_COMMON_STATUS_H
#define JC_COMMON_STATUS_H

#include "common/event.h"

struct jc_failure {
    const char *call; /* "cudaMemcpy"; NULL for a launch written with <<< >>>, or for the exit */
    int code;
    const char *name; /* "cudaErrorInvalidValue" */
    const char *text; /* "invalid argument" */
    const struct jc_stack *stack;
    /*
     * Optional, and called only the first time. It may add the event's "kernel", "suspects" and
     * "fault", and may write the cause, in plain words and without a full stop, to `cause`.
     */
    void (*describe)(const struct jc_failure *failure, struct jc_event *event, char *cause,
                     size_t cause_size);
    const void *context;
    bool is_harmless; /* the program is right without the call, so it gets only a note */
};

/* Ignores success and cudaErrorNotReady. */
void jc_status_failed(const struct jc_failure *failure);

/* From cudaGetLastError, cudaPeekAtLastError, cudaGetErrorName and cudaGetErrorString. */
void jc_status_looked(int code, const struct jc_stack *stack);

/* Until it is told otherwise, this thread's failures are those of notebook.h's own questions. */
void jc_status_hush(bool hushes);

/* Whether the code means that a kernel faulted, after which every call fails with it. */
bool jc_status_is_fault(int code);

/* Sends the counts that are still held back. Runs by itself at exit and on a crash. */
void jc_status_flush(void);

#endif
