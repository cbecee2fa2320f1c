/*
 * Which bytes of device memory have never been written.
 *
 * New memory holds a filler. Some stores pass unseen, so a byte is unwritten only if no store was
 * seen and the filler is still there; and the quick path need only compare a word with it. A
 * default run fills just the two ends of a large allocation, and turns the filler into zeros
 * before anything reads it, since programs that count on those mostly get away with it on a GPU.
 */
#ifndef JC_CPU_CHECK_UNWRITTEN_H
#define JC_CPU_CHECK_UNWRITTEN_H

#include "cpu/check/short_fill.h"

#define JC_FILLER 0xababababU

struct jc_unwritten {
    size_t head, tail; /* the bytes before the one offset, and from the other on, are followed */
    bool is_all_written;
    bool may_stay_empty;
    uint64_t blocks_before; /* how many had run when it was made */
    struct jc_short_fill short_fill;
    unsigned char words[]; /* for each followed word, a bit for each byte that was written */
};

/* Leaves alone the memory that the host writes unseen, and most allocations of a long loop. */
void jc_unwritten_attach(struct jc_allocation *allocation);
void jc_unwritten_detach(struct jc_allocation *allocation);
/* For memory that is used without checks from now on. */
void jc_unwritten_give_up(struct jc_allocation *allocation);

/* Kernels may copy the padding of pitched rows along, so a default run takes it for zeros. */
void jc_unwritten_excuse_padding(struct jc_allocation *allocation, size_t pitch, size_t width);

/* The ranges lie within their allocations, which may be NULL, and device memory is open. */

/* Call before the range is written, and before it is read. */
void jc_unwritten_mark(struct jc_allocation *allocation, const void *start, size_t size);
void jc_unwritten_expose(struct jc_allocation *allocation, const void *start, size_t size);
/* Both, for a copy. */
void jc_unwritten_copy(struct jc_allocation *to, const void *to_start, struct jc_allocation *from,
                       const void *from_start, size_t size);

/* Gives a copy of the range the zeros that a read would get, and leaves the range unwritten. */
void jc_unwritten_hide_filler(const struct jc_allocation *allocation, const char *start,
                              size_t size, char *copy);

/* True only if no byte of the range was written: a structure's padding never is. */
bool jc_unwritten_is_all(const struct jc_allocation *allocation, const void *start, size_t size);
/* The first byte of the range that is known to be unwritten, or NULL. */
const char *jc_unwritten_find(const struct jc_allocation *allocation, const char *start,
                              size_t size);
/* The same for a whole word, since a store that passed unseen may hold a byte of the filler. */
const char *jc_unwritten_find_word(const struct jc_allocation *allocation, const char *start,
                                   size_t size);
/* Whether nothing was written in the parts that are followed. */
bool jc_unwritten_is_untouched(const struct jc_allocation *allocation);

#endif
