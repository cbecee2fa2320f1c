/* The stack of the thread that gdb has selected, and the user's part of it. */
#ifndef DEBUG_STACK_H
#define DEBUG_STACK_H

#include "debug/debuggee.h"

/* Replaces the stop's `stack` and `frames`. Its `is_on_device` must be set. */
void stack_read(struct debuggee *debuggee);
/* Likewise, for a thread of the host that has frames of the user's, which it then selects. */
void stack_read_own_thread(struct debuggee *debuggee);

/* 0 if it is too deep to tell. */
int stack_depth(const struct stop *stop);
bool stack_has(const struct stop *stop, const char *function);
/* Whether gdb's stop record is of the function that a program calls in order to stop. */
bool stack_is_in_stop_function(const json_t *record);
/* The user's innermost frame if no other lies within it, or NULL. */
json_t *stack_own_top(const struct stop *stop);

/* As the user has named it. The caller frees it. */
char *stack_function_of(const json_t *frame);

/* Appends the whole text of a frame's or a breakpoint's "file". */
void stack_read_text(const struct debuggee *debuggee, const json_t *frame, struct buf *text);

/* Reads the three numbers in text such as "(1,0,0)". */
void stack_read_triple(const char *text, unsigned triple[3]);
/* Adds the members "thread" and "block", as events have them, and returns the object. */
json_t *stack_add_index(json_t *object, const struct jc_debug_index *index);
/* Appends "thread (1,0,0) of block (2,0,0)". */
void stack_add_thread(struct buf *words, const struct jc_debug_index *index);

void stack_release(struct stop *stop);

/* The kernels that the present line launches, if it is a line of the host's. */
void stack_list_launched(const struct debuggee *debuggee, struct strv *kernels);

#endif
