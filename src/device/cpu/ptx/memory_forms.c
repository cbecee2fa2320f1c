/* Loads, stores, atomics, fences, addresses and asynchronous copies. form.h explains the rows. */
#include "device/cpu/ptx/form.h"

#define TYPES "T:b8,b16,b32,b64,b128,u8,u16,u32,u64,s8,s16,s32,s64,f32,f64"
#define VECTOR "N:v2(2),v4(4),v8(8)?"
#define SHARED "shared,shared::cta,shared::cluster"
#define SPACE "S:global,local,const," SHARED "?"
#define SCOPE "Y:cta(0),cluster(0),gpu(0),sys(1)"

/* Nothing here has a cache. */
#define PREFETCH "L2::cache_hint? L2::64B,L2::128B,L2::256B?"
#define PRIORITIES "L2::evict_normal,L2::evict_unchanged,L2::evict_first,L2::evict_last"
#define HINTS                                                                                      \
    "L1::evict_normal,L1::evict_unchanged,L1::evict_first,L1::evict_last,L1::no_allocate?"         \
    " " PRIORITIES "? " PREFETCH
#define ACCESS " " SPACE " " HINTS " " VECTOR " " TYPES

/* The checks of a plain access ask for an alignment of 8 at the most. */
#define PLAIN(address) "*($t *)(sizeof($t) > 8 ? jc_ptx_aligned(" address ", 16) : " address ")"

#define ATOMIC                                                                                     \
    "M:relaxed(0),acquire(1),release(2),acq_rel(3)? " SCOPE "? S:global," SHARED "? "              \
    "L2::cache_hint?"
/* To the race check, each atomic whose result is used acquires. */
#define ORDERED(code) "if ($M & 2) jc_ptx_fence($Y, false); " code
#define UPDATE(address, value)                                                                     \
    "jc_atomic$w(" address ", " value ", (jc_atomic_operation)(JC_ATOMIC_$O | "                    \
    "JC_ATOMIC_BY_RESULT))"
#define UPDATES(modifiers)                                                                         \
    {"atom " modifiers " " ATOMIC, "=T [] T b64?",                                                 \
     ORDERED("$0 = jc_atomic_result(" UPDATE("$1", "$2") ");")},                                   \
    {                                                                                              \
        "red " modifiers " " ATOMIC, "[] T b64?", ORDERED(UPDATE("$0", "$1") ";")                  \
    }

/* The elements of a vector are updated one at a time, as on a GPU. */
#define UPDATE_REALS(address, values)                                                              \
    "jc_ptx_update_reals($O, $T, $w / 8, $n, " address ", " values ")"
#define REAL_UPDATES(modifiers)                                                                    \
    {"atom " modifiers " " VECTOR " " ATOMIC, "=T*N [] T*N b64?",                                  \
     ORDERED("$0 = " UPDATE_REALS("$1", "$2") ";")},                                               \
    {                                                                                              \
        "red " modifiers " " VECTOR " " ATOMIC, "[] T*N b64?",                                     \
            ORDERED(UPDATE_REALS("$0", "$1") ";")                                                  \
    }

#define COPY "cp async ca,cg S:shared,shared::cta global " PREFETCH
#define COPIED(bytes) "jc_ptx_copy_async($0, $1, $2, " bytes ");"

const struct ptx_form ptx_memory_forms[] = {
    {"ld,ldu weak? ca,cg,cs,lu? nc?" ACCESS, "=T*N [] b64?", PLAIN("$1")},
    {"ld volatile,relaxed,acquire,cv mmio? " SCOPE "?" ACCESS, "=T*N [] b64?",
     "jc_ptx_load($1, sizeof($t))"},
    {"st weak? wb,cg,cs,wt?" ACCESS, "[] T*N b64?", PLAIN("$0") " = $1;"},
    {"st M:volatile(0),relaxed(0),release(2) mmio? " SCOPE "?" ACCESS, "[] T*N b64?",
     "if ($M) jc_ptx_fence($Y, false); jc_ptx_store($0, sizeof($t), $1);"},

    UPDATES("O:add(ADD),min(MIN),max(MAX) T:u32,u64"),
    UPDATES("O:add(ADD),min(MIN_SIGNED),max(MAX_SIGNED) T:s32,s64"),
    UPDATES("O:inc(INCREMENT),dec(DECREMENT) T:u32"),
    UPDATES("O:and(AND),or(OR),xor(XOR),exch(EXCHANGE) T:b32,b64"),
    UPDATES("O:add(ADD_FLOAT) T:f32,f64"),
    REAL_UPDATES("O:add T:f32"),
    REAL_UPDATES("O:add,min,max noftz T:f16,f16x2,bf16,bf16x2"),
    {"atom cas T:b16,b32,b64 " ATOMIC, "=T [] T T",
     ORDERED("$0 = jc_atomic_swap_if($1, $2, $3, $w / 8);")},
    {"atom cas T:b128 " ATOMIC, "=T [] T T", ORDERED("$0 = jc_ptx_swap128($1, true, $2, $3);")},
    {"atom exch T:b128 " ATOMIC, "=T [] T b64?", ORDERED("$0 = jc_ptx_swap128($1, false, 0, $2);")},

    {"membar Y:cta(0),gl(0),sys(1)", "", "jc_ptx_fence($Y, true);"},
    /* libcu++ puts fence.sc before each atomic, which would otherwise hide every race around it. */
    {"fence O:sc(1),release(1),acq_rel(0),acquire(0)? mbarrier_init? "
     "sync_restrict::shared::cta,sync_restrict::shared::cluster? " SCOPE,
     "", "jc_ptx_fence($Y, !$O);"},
    /* There is one way to memory here, so there are no proxies to put in order. */
    {"fence,membar proxy alias,async global," SHARED "?", "", ";"},

    {"cvta " SHARED " T:u64", "=T T", "(jc_uint64)jc_ptx_from_shared($1)"},
    {"cvta to " SHARED " T:u64", "=T T", "jc_ptx_to_shared((void *)$1)"},
    {"cvta to? global,local,const T:u64", "=T T", "$1"},
    {"isspacep P:global(GLOBAL),local(LOCAL),const(CONSTANT),shared(SHARED),shared::cta(SHARED),"
     "shared::cluster(SHARED)",
     "=pred u64", "jc_address_space((void *)$1) == JC_SPACE_$P"},
    /* Each thread has its own copy of the kernel's parameters, in local memory. */
    {"isspacep param,param::entry", "=pred u64", "0"},

    {"prefetch,prefetchu global,local? L1,L2,L2::evict_last,L2::evict_normal", "[]", ";"},
    {"applypriority,discard global? L2,L2::evict_normal", "[] u32", ";"},
    {"createpolicy fractional " PRIORITIES " " PRIORITIES "? b64", "=b64 f32?", "0"},
    {"createpolicy range global? " PRIORITIES " " PRIORITIES "? b64", "=b64 [] u32 u32", "0"},
    {"createpolicy cvt L2 b64", "=b64 b64", "0"},

    {COPY, "[] [] u32", COPIED("$2")},
    {COPY, "[] [] u32 u32 b64", COPIED("$3")},
    {"cp async ca,cg S:shared,shared::cta global L2::64B,L2::128B,L2::256B?", "[] [] u32 u32",
     COPIED("$3")},
    {COPY, "[] [] u32 b64", COPIED("$2")},
    /* Last, since a constant would pass for a predicate. */
    {COPY, "[] [] u32 pred b64?", COPIED("$3 ? 0 : $2")},
    {"cp async commit_group", "", "jc_ptx_commit_copies();"},
    {"cp async wait_group", "u32", "jc_ptx_await_copies($0);"},
    {"cp async wait_all", "", "jc_ptx_commit_copies(); jc_ptx_await_copies(0);"},
    {"cp async mbarrier arrive C:noinc(1)? S:shared,shared::cta? b64", "[]",
     "jc_ptx_finish_copies(); jc_ptx_mbarrier_arrive($0, $C, 0);"},
    /* For CCCL alone, which from sm_90 on has no other way to make some copies. */
    {"cp async bulk S:shared::cta,shared::cluster global mbarrier::complete_tx::bytes",
     "[] [] u32 []", "jc_ptx_copy_bulk($0, $1, $2, $3);"},
    {0},
};
