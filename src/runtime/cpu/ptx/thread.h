/* What PTX instructions remember about the block that a worker is running. */
#ifndef JC_CPU_PTX_THREAD_H
#define JC_CPU_PTX_THREAD_H

#include "cpu/executor/block.h"
#include "cpu/include/jc/ptx.h"

enum { JC_NAMED_BARRIERS = 16 };

struct jc_named_barrier {
    unsigned arrivals;      /* of warps */
    unsigned waiting;       /* a bit for each of those that waits */
    unsigned voters, votes; /* among their threads */
};

struct jc_async_copy {
    char *to; /* NULL for the end of a group */
    const void *site;
    size_t size;
    char data[16];
};

/* Oldest first. */
struct jc_async_copies {
    struct jc_async_copy *items;
    size_t count, capacity;
};

struct jc_ptx_block {
    struct jc_named_barrier barriers[JC_NAMED_BARRIERS];
    struct jc_named_barrier outcomes[JC_BLOCK_WARPS]; /* of each warp's last wait */
    struct jc_async_copies copies[JC_BLOCK_THREADS];
    jc_uint128 **slots; /* of jc_ptx_keep(), each with a value for every thread */
    size_t slot_count;
};

/* In a kernel. Ends the block's plain loop; each block finds the state empty. */
struct jc_ptx_block *jc_ptx_block(void);

#endif
