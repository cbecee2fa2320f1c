/* The memory that one piece of work was seen to use. It may have used more. */
#ifndef JC_CPU_CHECK_FOOTPRINT_H
#define JC_CPU_CHECK_FOOTPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum jc_use {
    JC_USE_READ,
    JC_USE_WRITE,
    JC_USE_ATOMIC,
    /* Between sampled writes to the host's memory, where the other blocks' would just fill it. */
    JC_USE_LIKELY_WRITE,
    JC_USE_COUNT
};

struct jc_range {
    uintptr_t start, end;
};

struct jc_ranges {
    struct jc_range *items; /* once finished, in order and apart */
    size_t count, capacity;
};

/* A zeroed one is empty. */
struct jc_footprint {
    struct jc_ranges uses[JC_USE_COUNT];
    double sampled_part; /* of its kernel's blocks; 0 for other work */
    uint64_t threads;
    /* With these, kernels tell one another, or the host, that data is ready. */
    bool signals, signals_host, listens;
};

/* Any thread may add, until it is finished. */
void jc_footprint_add(struct jc_footprint *footprint, enum jc_use use, struct jc_range range);
void jc_footprint_finish(struct jc_footprint *footprint);
void jc_footprint_release(struct jc_footprint *footprint);

bool jc_footprint_is_empty(const struct jc_footprint *footprint);

/* The first of the finished ranges that overlaps this one, or NULL. */
const struct jc_range *jc_ranges_find(const struct jc_ranges *ranges, struct jc_range range);

/* A block gathers neighbouring accesses of each instruction before it adds them. */
enum { JC_OPEN_RANGES = 8 };

struct jc_open_ranges {
    struct jc_footprint *footprint; /* NULL if none is kept */
    struct jc_range ranges[JC_USE_COUNT][JC_OPEN_RANGES];
    bool has_any;
};

void jc_open_ranges_add(struct jc_open_ranges *open, enum jc_use use, const void *site,
                        struct jc_range range);
void jc_open_ranges_flush(struct jc_open_ranges *open);

#endif
