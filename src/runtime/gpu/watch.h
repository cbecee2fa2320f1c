/*
 * Sees the status of every CUDA runtime call, through the linker's --wrap. The list of calls is
 * written for each toolkit from its library's symbols, so the wrappers know no signatures: they
 * pass on every register and stack word that an argument could be in. No runtime function takes
 * a floating-point argument.
 */
#ifndef JC_GPU_WATCH_H
#define JC_GPU_WATCH_H

#include <stdbool.h>
#include <stdint.h>

typedef uintptr_t jc_word;

#if defined(__x86_64__)
enum { JC_NAMED_WORDS = 6 };
/* Structures passed by value are copied to the stack; the largest is an EGL frame. */
struct jc_stacked_words {
    jc_word words[48];
};
#define JC_PARAMETERS                                                                              \
    jc_word a, jc_word b, jc_word c, jc_word d, jc_word e, jc_word f, struct jc_stacked_words rest
#define JC_PACKED {a, b, c, d, e, f}, &rest
#define JC_UNPACKED(w, rest) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], *(rest)
#else
enum { JC_NAMED_WORDS = 12 };
/* On arm64 large structures travel by reference, so twelve words hold any call. */
struct jc_stacked_words {
    jc_word words[1];
};
#define JC_PARAMETERS                                                                              \
    jc_word a, jc_word b, jc_word c, jc_word d, jc_word e, jc_word f, jc_word g, jc_word h,        \
        jc_word i, jc_word j, jc_word k, jc_word l
#define JC_PACKED {a, b, c, d, e, f, g, h, i, j, k, l}, 0
#define JC_UNPACKED(w, rest)                                                                       \
    (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7], (w)[8], (w)[9], (w)[10], (w)[11]
#endif

struct jc_function {
    int (*real)(JC_PARAMETERS);
    const char *symbol;     /* with any suffixes, such as _v2 */
    const char *name;       /* as a program spells it */
    bool per_thread_stream; /* in this form of it, stream 0 is the thread's own */
    const struct jc_role *role;
};

struct jc_call {
    struct jc_function *function;
    jc_word named[JC_NAMED_WORDS];
    struct jc_stacked_words *stacked;
};

/* Makes the call, reports a failure, and returns the status. */
int jc_watch(struct jc_call *call);

/* Optional: may change the arguments, before anything else has seen them. */
extern void (*jc_watch_redirect)(struct jc_call *call);
/* Optional: may do the call's work itself, and then returns true with the status. */
extern bool (*jc_watch_stand_in)(const struct jc_call *call, int *code);

/* Tells of a capture that code with another runtime has begun, for as long as it matters. */
void jc_watch_capture_outside(void *stream, bool begins);

/*
 * For a process that outlasts its cell: waits, reports a fault, and forgets the cell's launches and
 * errors. False if the context is dead. A capture stays open unless the cell was cut short.
 */
bool jc_watch_finish_cell(bool was_cut_short);

/* Word `index` of the arguments. A dim3 takes two words; a scalar or a pointer takes one. */
static inline jc_word jc_call_word(const struct jc_call *call, int index)
{
    return index < JC_NAMED_WORDS ? call->named[index]
                                  : call->stacked->words[index - JC_NAMED_WORDS];
}

#define JC_WATCH(symbol, name, per_thread_stream)                                                  \
    int __real_##symbol(JC_PARAMETERS);                                                            \
    int __wrap_##symbol(JC_PARAMETERS)                                                             \
    {                                                                                              \
        static struct jc_function function = {__real_##symbol, #symbol, name, per_thread_stream,   \
                                              0};                                                  \
        return jc_watch(&(struct jc_call){&function, JC_PACKED});                                  \
    }

#endif
