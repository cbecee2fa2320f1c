/* Where in the user's program something happened, as return addresses, innermost first. */
#ifndef JC_COMMON_STACK_H
#define JC_COMMON_STACK_H

#include <stdint.h>

enum { JC_STACK_DEPTH = 40 };

/* Each address lies just past the instruction meant, as a return address does. */
struct jc_stack {
    int depth;
    void *addresses[JC_STACK_DEPTH];
};

/* Follows frame pointers from the caller on the thread's own stack. Takes nanoseconds. */
void jc_stack_capture(struct jc_stack *stack);

/* The same from any frame, for a stack that the thread library does not know and ends at `top`. */
void jc_stack_walk(struct jc_stack *stack, void *frame, const void *top);

/* The calling thread's stack; both are 0 if it is unknown. The first call in a thread allocates. */
void jc_stack_bounds(uintptr_t *bottom, uintptr_t *top);

/* From now on, the calling thread's stack is that one. */
void jc_stack_move(uintptr_t bottom, uintptr_t top);

uint64_t jc_stack_hash(const struct jc_stack *stack);

#endif
