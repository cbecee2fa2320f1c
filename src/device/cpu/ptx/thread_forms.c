/* What threads do together: barriers, warp functions and matrices. form.h explains the rows. */
#include "device/cpu/ptx/form.h"

#define BARRIER "bar,barrier cta? aligned? "
#define MBARRIER " relaxed,acquire,release? cta,cluster? S:shared,shared::cta,shared::cluster? b64"
#define ARRIVE "mbarrier D:arrive(0),arrive_drop"
#define MATRICES " sync aligned m8n8 N:x1(1),x2(2),x4(4) R:trans(1)? S:shared,shared::cta? b16"
/* Only so many lanes have the address of a row. */
#define ROW(address) "jc_lane() < 8 * $n ? " address " : 0"

#define MMA(shape, types, operands)                                                                \
    {                                                                                              \
        "mma sync aligned row col " shape " " types, operands,                                     \
            "jc_ptx_multiply($K, $T, $U, $V, $W, $C, $1, $2, $3)"                                  \
    }
#define M16K(k) "K:m16n8k" #k "(16," #k ")"
#define HALVES "T:f16 U:f16 V:f16 W:f16"
#define FLOATS(from) "T:f32 U:" from " V:" from " W:f32"
#define DOUBLES(k, operands)                                                                       \
    {                                                                                              \
        "mma sync aligned row col m16n8k" #k " rn? T:f64 U:f64 V:f64 W:f64", operands,             \
            "const jc_uint64 jc_a[] = {$1}, jc_b[] = {$2}, jc_c[] = {$3};"                         \
            "jc_ptx_multiply_doubles(" #k ", $0, jc_a, jc_b, jc_c);"                               \
    }
#define BYTES "C:satfinite(1)? T:s32 U:s8,u8 V:s8,u8 W:s32"

const struct ptx_form ptx_thread_forms[] = {
    {"shfl sync M:up(UP),down(DOWN),bfly(XOR),idx(INDEX) T:b32", "=T|pred T T T T",
     "int jc_source = jc_ptx_source_lane(JC_SHUFFLE_$M, $2, $3); $p = jc_source >= 0;"
     "$0 = jc_shuffle($4, $1, JC_SHUFFLE_INDEX, $p ? jc_source : (int)jc_lane(), 32);"},
    {"vote sync ballot b32", "=b32 pred b32", "jc_ballot($2, $1)"},
    {"vote sync any pred", "=pred pred b32", "jc_ballot($2, $1)"},
    {"vote sync all pred", "=pred pred b32", "!jc_ballot($2, !$1)"},
    {"vote sync uni pred", "=pred pred b32", "::__uni_sync($2, $1)"},
    {"match any sync T:b32,b64", "=b32 T b32", "jc_match_any($2, $1)"},
    {"match all sync T:b32,b64", "=b32|pred T b32",
     "int jc_all = 0; $0 = jc_match_all($2, $1, &jc_all); $p = jc_all;"},
    {"activemask b32", "=b32", "jc_active_mask()"},
    {"redux sync O:add(ADD),min(MIN),max(MAX),and(AND),or(OR),xor(XOR) T:u32,b32", "=T T b32",
     "jc_warp_reduce($2, $1, JC_ATOMIC_$O)"},
    {"redux sync O:add(ADD),min(MIN_SIGNED),max(MAX_SIGNED) T:s32", "=T T b32",
     "jc_warp_reduce($2, $1, JC_ATOMIC_$O)"},
    {"elect sync", "=b32|pred b32", "$0 = __builtin_ctz(jc_ballot($1, 1)); $p = $0 == jc_lane();"},

    {"bar warp sync", "b32", "jc_warp_sync($0);"},
    {BARRIER "sync", "u32 u32?", "jc_ptx_barrier($0, $1, false, JC_BARRIER_COUNT);"},
    {BARRIER "arrive", "u32 u32", "jc_ptx_barrier_arrive($0, $1);"},
    {BARRIER "red O:popc(COUNT),and(AND),or(OR) T:u32,pred", "=T u32 pred",
     "jc_ptx_barrier($1, 0, $2, JC_BARRIER_$O)"},
    {BARRIER "red O:popc(COUNT),and(AND),or(OR) T:u32,pred", "=T u32 u32 pred",
     "jc_ptx_barrier($1, $2, $3, JC_BARRIER_$O)"},

    {"mbarrier init" MBARRIER, "[] u32", "jc_ptx_mbarrier_init($0, $1);"},
    {"mbarrier inval" MBARRIER, "[]", "jc_ptx_mbarrier_invalidate($0);"},
    {ARRIVE MBARRIER, "=b64 []", "jc_ptx_mbarrier_arrive($1, 1, $D)"},
    {ARRIVE " C:noComplete?" MBARRIER, "=b64 [] u32", "jc_ptx_mbarrier_arrive($1, $2, $D | $C)"},
    {ARRIVE " expect_tx" MBARRIER, "=b64 [] u32",
     "jc_ptx_mbarrier_expect($1, $2); $0 = jc_ptx_mbarrier_arrive($1, 1, $D);"},
    {"mbarrier O:expect_tx(+),complete_tx(-)" MBARRIER, "[] u32",
     "jc_ptx_mbarrier_expect($0, $O(int)$1);"},
    {"mbarrier test_wait,try_wait" MBARRIER, "=pred [] b64 u32?", "jc_ptx_mbarrier_test($1, $2)"},
    {"mbarrier test_wait,try_wait parity" MBARRIER, "=pred [] u32 u32?",
     "jc_ptx_mbarrier_test($1, $2)"},
    {"mbarrier pending_count b64", "=u32 b64", "jc_ptx_mbarrier_pending($1)"},

    {"nanosleep u32", "u32", "jc_sleep($0);"},
    {"trap,brkpt", "", "jc_trap();"},
    {"exit", "", "jc_ptx_exit();"},
    /* A kernel starts only once the one before it has ended. */
    {"griddepcontrol wait,launch_dependents", "", ";"},

    {"ldmatrix" MATRICES, "=b32*N []", "jc_ptx_load_matrices(" ROW("$1") ", $n, $R)"},
    {"stmatrix" MATRICES, "[] b32*N", "jc_ptx_store_matrices(" ROW("$0") ", $n, $R, $1);"},
    {"movmatrix sync aligned m8n8 trans b16", "=b32 b32", "jc_ptx_transpose($1)"},
    MMA(M16K(8), HALVES, "=b32*2 b32*2 b32*1 b32*2"),
    MMA(M16K(16), HALVES, "=b32*2 b32*4 b32*2 b32*2"),
    MMA(M16K(8), FLOATS("f16,bf16"), "=f32*4 b32*2 b32*1 f32*4"),
    MMA(M16K(16), FLOATS("f16,bf16"), "=f32*4 b32*4 b32*2 f32*4"),
    MMA(M16K(4), FLOATS("tf32"), "=f32*4 b32*2 b32*1 f32*4"),
    MMA(M16K(8), FLOATS("tf32"), "=f32*4 b32*4 b32*2 f32*4"),
    MMA("K:m8n8k4(8,4) rn?", "T:f64 U:f64 V:f64 W:f64", "=f64*2 f64*1 f64*1 f64*2"),
    DOUBLES(4, "=f64[4] f64[2] f64[1] f64[4]"),
    DOUBLES(8, "=f64[4] f64[4] f64[2] f64[4]"),
    DOUBLES(16, "=f64[4] f64[8] f64[4] f64[4]"),
    MMA("K:m8n8k16(8,16)", BYTES, "=s32*2 b32*1 b32*1 s32*2"),
    MMA(M16K(16), BYTES, "=s32*4 b32*2 b32*1 s32*4"),
    MMA(M16K(32), BYTES, "=s32*4 b32*4 b32*2 s32*4"),
    {0},
};
