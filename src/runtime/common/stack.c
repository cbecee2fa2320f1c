/* Captures stacks through frame pointers, which is cheap enough to do at every launch. */
#include "common/stack.h"

#include <pthread.h>

/* The same on x86-64 and arm64. */
struct frame {
    struct frame *caller;
    void *return_address;
};

static _Thread_local void *start;
static _Thread_local size_t size;

void jc_stack_move(uintptr_t bottom, uintptr_t top)
{
    start = (void *)bottom;
    size = top - bottom;
}

void jc_stack_bounds(uintptr_t *bottom, uintptr_t *top)
{
    pthread_attr_t attributes;

    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
    }
    *bottom = (uintptr_t)start;
    *top = (uintptr_t)start + size;
}

void jc_stack_walk(struct jc_stack *stack, void *frame, const void *top)
{
    const struct frame *current = frame;

    /* Code built without frame pointers leaves anything there, so each step is checked. */
    for (stack->depth = 0; stack->depth < JC_STACK_DEPTH; current = current->caller) {
        uintptr_t caller = (uintptr_t)current->caller;

        stack->addresses[stack->depth++] = current->return_address;
        if (caller <= (uintptr_t)current || caller > (uintptr_t)top - sizeof *current ||
            caller % sizeof(void *) != 0)
            break;
    }
}

__attribute__((noinline)) void jc_stack_capture(struct jc_stack *stack)
{
    struct frame *frame = __builtin_frame_address(0);
    uintptr_t bottom, top;

    jc_stack_bounds(&bottom, &top);
    if ((uintptr_t)frame < bottom || (uintptr_t)frame >= top)
        top = (uintptr_t)(frame + 1);
    jc_stack_walk(stack, frame, (const void *)top);
    /* Keeps the call above from becoming a jump, which would give up the frame. */
    __asm__ volatile("");
}

uint64_t jc_stack_hash(const struct jc_stack *stack)
{
    uint64_t hash = 0;

    for (int i = 0; i < stack->depth; i++)
        hash = (hash ^ (uintptr_t)stack->addresses[i]) * 0x9E3779B97F4A7C15U;
    return hash;
}
