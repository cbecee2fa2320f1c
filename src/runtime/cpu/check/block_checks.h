/* What the checks remember about the block that a worker is running, and about a word of memory. */
#ifndef JC_CPU_CHECK_BLOCK_CHECKS_H
#define JC_CPU_CHECK_BLOCK_CHECKS_H

#include "common/stack.h"
#include "cpu/check/footprint.h"
#include "cpu/include/vector_types.h"
#include "cpu/module.h"

enum jc_manner {
    JC_MANNER_PLAIN,
    JC_MANNER_VOLATILE,
    JC_MANNER_COUNTING, /* an atomic whose result is wrong to read before everyone has added */
    JC_MANNER_ATOMIC,   /* any other, at which a plain look beforehand is common and harmless */
};

/* One access to a word. A stamp is a block's serial number, above that block's clock. */
struct jc_visit {
    uint64_t stamp;
    uint64_t site : 48;
    uint64_t thread : 10;
    uint64_t bytes : 4; /* a bit for each byte of the word */
    uint64_t manner : 2;
};

struct jc_cell {
    struct jc_visit write, read;
};

/* From JC_BYTE_TAINTED on, shared bytes that have one of the block's taints. */
enum jc_byte_use { JC_BYTE_GAP, JC_BYTE_UNCHECKED, JC_BYTE_SHARED, JC_BYTE_TAINTED };

enum { JC_TAINT_LIMIT = 8, JC_RECENT_READS = 4, JC_COPY_SITES = 61 };

/* A read of shared memory that had never been written. */
struct jc_taint {
    const void *site, *address;
    size_t size;
    uint3 thread;
    bool is_atomic;
    struct jc_stack stack;
};

/* What a thread has picked up. */
struct jc_held_taint {
    unsigned char use; /* 0, or as in jc_byte_use */
    bool is_latest;    /* it has loaded nothing from global memory since */
    bool is_passed_on; /* to shared memory, where it is followed from now on */
    uint64_t phase;    /* the block's barrier_stamp at that time */
};

/* The running thread's latest reads that took the slow path, the newest first. */
struct jc_recent_reads {
    const struct jc_thread *thread;
    const void *addresses[JC_RECENT_READS];
    const void *last_site;
};

/* The running thread's copy of one module's __shared__ variables, or of the dynamic array. */
struct jc_region {
    uintptr_t base;
    size_t size;
    unsigned char *uses; /* an enum jc_byte_use for each byte */
    struct jc_cell *cells;
    char *leftovers;                /* what the filler has covered */
    const struct jc_module *module; /* NULL for the dynamic array */
};

/* The clock values before which a warp's accesses are ordered. */
struct jc_warp_order {
    uint32_t synchronized;       /* among all its lanes */
    uint32_t released, acquired; /* with other warps, by fences and atomics */
    bool has_pairs;
};

/* A write that races unless it turns out to store what was already there. */
struct jc_suspect {
    const void *address; /* NULL if there is none */
    size_t size;
    unsigned char before[16];
    struct jc_allocation *allocation; /* NULL in shared memory */
    struct jc_cell *cell;             /* for use in shared memory alone */
    struct jc_visit mine, other;
    bool has_rival, other_wrote, is_update, is_in_place;
    struct jc_stack stack;
};

struct jc_block_checks {
    struct jc_region shared[2]; /* for the quick path: the kernel's own module's, and `dynamic` */
    uint64_t stamp;
    uint64_t barrier_stamp;    /* this block's accesses before it are ordered */
    uint64_t unwritten_before; /* a shared word with an older write is new; 0 if not sampled */
    const struct jc_thread *just_fenced;
    bool has_acquired, has_recorded_global;
    struct jc_suspect suspect;

    bool is_sampled;
    long sample_left[2]; /* reads, and writes */
    struct jc_open_ranges ranges;
    struct jc_recent_reads reads;
    uintptr_t peek; /* the read that the latest atomic followed, or 0 */
    bool has_overrun_array;
    unsigned taint_count;
    struct jc_taint taints[JC_TAINT_LIMIT];

    const void *copy_sites[JC_COPY_SITES]; /* of cp.async, each at its remainder */
    struct jc_allocation *recent[2];       /* outside the arena */
    uintptr_t constants_start; /* the run of the program's constants that was last read */
    size_t constants_size;
    struct jc_region dynamic;
    struct jc_region *regions; /* of every module */
    size_t region_count;
    const struct jc_module *newest_module;
    struct jc_warp_order warps[32];
    uint32_t pairs[32][32][32]; /* [warp][lane][other lane], after meetings of only some lanes */
};

#endif
