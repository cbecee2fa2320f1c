/* What translated asm statements call. Values of every PTX type travel as their bits. */
#ifndef JC_PTX_H
#define JC_PTX_H

#include "device.h"

/* A user's function may give the standard names other meanings. */
typedef int8_t jc_int8;
typedef int16_t jc_int16;
typedef int32_t jc_int32;
typedef int64_t jc_int64;
typedef uint8_t jc_uint8;
typedef uint16_t jc_uint16;
typedef uint32_t jc_uint32;
typedef uint64_t jc_uint64;
__extension__ typedef unsigned __int128 jc_uint128;

/* The names below are spelt as PTX spells them, so that the translator needs no list of them. */
enum jc_ptx_type {
    JC_PTX_u8,
    JC_PTX_u16,
    JC_PTX_u32,
    JC_PTX_u64,
    JC_PTX_s8,
    JC_PTX_s16,
    JC_PTX_s32,
    JC_PTX_s64,
    JC_PTX_f16,
    JC_PTX_bf16,
    JC_PTX_f32,
    JC_PTX_f64,
    JC_PTX_tf32,
    JC_PTX_f16x2,
    JC_PTX_bf16x2,
    JC_PTX_f32x2
};

enum jc_ptx_operation {
    JC_PTX_add,
    JC_PTX_sub,
    JC_PTX_mul,
    JC_PTX_div,
    JC_PTX_sqrt,
    JC_PTX_fma,
    JC_PTX_rcp,
    JC_PTX_rem,
    JC_PTX_min,
    JC_PTX_max,
    JC_PTX_abs,
    JC_PTX_neg,
    JC_PTX_rsqrt,
    JC_PTX_sin,
    JC_PTX_cos,
    JC_PTX_lg2,
    JC_PTX_ex2,
    JC_PTX_tanh
};

/* The two lowest bits are an enum jc_rounding. */
enum jc_ptx_flag {
    JC_PTX_rn,
    JC_PTX_rz,
    JC_PTX_rp,
    JC_PTX_rm,
    JC_PTX_rni,
    JC_PTX_rzi,
    JC_PTX_rpi,
    JC_PTX_rmi,
    JC_PTX_rna = 1 << 3,
    JC_PTX_approx = 1 << 4,
    JC_PTX_ftz = 1 << 5,
    JC_PTX_sat = 1 << 6,
    JC_PTX_satfinite = 1 << 7,
    JC_PTX_relu = 1 << 8,
    JC_PTX_NaN = 1 << 9,
    JC_PTX_xorsign = 1 << 10,
    JC_PTX_arrive_drop = 1 << 11,
    JC_PTX_noComplete = 1 << 12
};

enum jc_ptx_register {
    JC_PTX_warpid,
    JC_PTX_nwarpid,
    JC_PTX_smid,
    JC_PTX_nsmid,
    JC_PTX_gridid,
    JC_PTX_dynamic_smem_size,
    JC_PTX_total_smem_size
};

#define JC_PURE __attribute__((const, nothrow))

JC_BEGIN_C

JC_PURE uint64_t jc_ptx_divide(enum jc_ptx_operation operation, bool is_signed, uint64_t a,
                               uint64_t b);
JC_PURE uint32_t jc_ptx_pairs(enum jc_ptx_operation operation, bool is_signed, unsigned flags,
                              uint32_t a, uint32_t b);
/* Of the parts of `a`, which have that many bits, and the bytes of `b`. */
JC_PURE uint32_t jc_ptx_dot(unsigned bits, uint32_t a, bool is_a_signed, uint32_t b,
                            bool is_b_signed);
JC_PURE uint32_t jc_ptx_look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table);
JC_PURE uint64_t jc_ptx_reverse(uint64_t a);
JC_PURE uint64_t jc_ptx_extract(unsigned bits, bool is_signed, uint64_t a, uint32_t start,
                                uint32_t length);
JC_PURE uint64_t jc_ptx_insert(unsigned bits, uint64_t field, uint64_t into, uint32_t start,
                               uint32_t length);
JC_PURE uint32_t jc_ptx_permute(uint32_t a, uint32_t b, uint64_t selectors);
JC_PURE uint32_t jc_ptx_find_set(uint32_t mask, uint32_t base, int32_t offset);

JC_PURE uint64_t jc_ptx_real(enum jc_ptx_operation operation, enum jc_ptx_type type, unsigned flags,
                             uint64_t a, uint64_t b, uint64_t c);
/* 1 for less, 2 for equal, 4 for greater and 8 for unordered. */
JC_PURE unsigned jc_ptx_order(enum jc_ptx_type type, unsigned flags, uint64_t a, uint64_t b);
/* 1 for normal or zero, 2 for subnormal, 4 for infinite and 8 for NaN. */
JC_PURE unsigned jc_ptx_class(enum jc_ptx_type type, uint64_t a);
/* A signed integer is extended to 64 bits, on the way in and on the way out. */
JC_PURE uint64_t jc_ptx_convert(enum jc_ptx_type to, enum jc_ptx_type from, unsigned flags,
                                uint64_t a);

uint64_t jc_ptx_special(enum jc_ptx_register name);
/* The thread's store for the carry flag and the registers that outlast a statement. */
void jc_ptx_keep(unsigned slot, jc_uint128 value);
jc_uint128 jc_ptx_recall(unsigned slot);
void jc_ptx_exit(void) __attribute__((noreturn));
/* The lane that a shuffle reads, or -1 if that is out of range. */
int jc_ptx_source_lane(enum jc_shuffle_mode mode, uint32_t operand, uint32_t limits);

/* Between generic addresses and the small numbers that instructions on shared memory take. */
JC_PURE uint32_t jc_ptx_to_shared(const void *address);
void *jc_ptx_from_shared(uint64_t address);
/* Returns the address, or stops the kernel. */
char *jc_ptx_aligned(char *address, size_t alignment);

/* Each is a single access, on which other threads may wait. */
jc_uint128 jc_ptx_load(char *address, size_t size);
void jc_ptx_store(char *address, size_t size, jc_uint128 value);
jc_uint128 jc_ptx_swap128(char *address, bool compares, jc_uint128 expected, jc_uint128 value);
jc_uint128 jc_ptx_update_reals(enum jc_ptx_operation operation, enum jc_ptx_type type, size_t size,
                               size_t count, char *address, jc_uint128 values);
void jc_ptx_fence(bool reaches_host, bool acquires);
long long jc_ptx_timer(void);

void jc_ptx_copy_async(char *to, char *from, uint32_t size, uint32_t source_size);
void jc_ptx_commit_copies(void);
void jc_ptx_await_copies(uint32_t groups_left);
/* All of the thread's copies arrive, committed or not. */
void jc_ptx_finish_copies(void);
/* The data arrives at once, and counts towards the bytes that the mbarrier expects. */
void jc_ptx_copy_bulk(char *to, char *from, uint32_t size, char *barrier);

/* `threads` is 0 for the whole block. */
unsigned jc_ptx_barrier(uint32_t name, uint32_t threads, bool vote, enum jc_barrier_result result);
void jc_ptx_barrier_arrive(uint32_t name, uint32_t threads);

void jc_ptx_mbarrier_init(char *address, uint32_t count);
void jc_ptx_mbarrier_invalidate(char *address);
void jc_ptx_mbarrier_expect(char *address, int32_t bytes);
/* Returns the state before the arrival, whose lowest bit is the parity of its phase. */
uint64_t jc_ptx_mbarrier_arrive(char *address, uint32_t count, unsigned flags);
bool jc_ptx_mbarrier_test(char *address, uint64_t state);
JC_PURE uint32_t jc_ptx_mbarrier_pending(uint64_t state);

jc_uint128 jc_ptx_load_matrices(char *row, unsigned count, bool transposes);
void jc_ptx_store_matrices(char *row, unsigned count, bool transposes, jc_uint128 registers);
uint32_t jc_ptx_transpose(uint32_t pair);
/* Returns the lane's part of A * B + C, where A has `m` rows and `k` columns. */
jc_uint128 jc_ptx_multiply(int m, int k, enum jc_ptx_type d_type, enum jc_ptx_type a_type,
                           enum jc_ptx_type b_type, enum jc_ptx_type c_type, bool saturates,
                           jc_uint128 a, jc_uint128 b, jc_uint128 c);
/* The same for 16 rows of doubles, of which a lane holds too many for one integer. */
void jc_ptx_multiply_doubles(int k, uint64_t *d, const uint64_t *a, const uint64_t *b,
                             const uint64_t *c);

JC_END_C

#undef JC_PURE

#ifdef __cplusplus
/* Stands for a statement that was not understood. The build fails if a kernel can reach it. */
template <int Number> void jc_ptx_refused();
#endif

#endif
