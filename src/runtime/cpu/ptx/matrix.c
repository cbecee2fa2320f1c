/* The matrices that a warp holds: ldmatrix, stmatrix, movmatrix and mma. */
#include "cpu/check/access.h"
#include "cpu/executor/block.h"
#include "cpu/include/jc/fragment.h"
#include "cpu/include/jc/ptx.h"
#include "cpu/util.h"

/* Of a matrix of 16-bit elements. A lane holds two neighbours in a row, and four lanes a row. */
enum { SIDE = 8, ROW_BYTES = 16 };

static const uint64_t *meet_whole_warp(const char *instruction, uint64_t offer, const void *site)
{
    const uint64_t *offers;
    unsigned lanes = jc_block_meet(~0U, offer, site, &offers);

    if (lanes != ~0U)
        jc_kernel_fault(cudaErrorIllegalInstruction,
                        "%s needs all 32 lanes of a warp, and %d reached it", instruction,
                        __builtin_popcount(lanes));
    return offers;
}

/* Where the lane's `index`th element lies, given the address of each row of each matrix. */
static uint16_t *element_at(const uint64_t *rows, unsigned index, bool transposes)
{
    unsigned lane = jc_lane(), row = lane / 4, column = lane % 4 * 2 + index % 2;

    return (uint16_t *)(uintptr_t)rows[index / 2 * SIDE + (transposes ? column : row)] +
           (transposes ? row : column);
}

jc_uint128 jc_ptx_load_matrices(char *row, unsigned count, bool transposes)
{
    const uint64_t *rows =
        meet_whole_warp("ldmatrix", (uintptr_t)jc_ptx_aligned(row, ROW_BYTES), JC_CALLER);
    jc_uint128 registers = 0;

    if (jc_lane() < count * SIDE)
        jc_access_check(row, ROW_BYTES, false, JC_MANNER_PLAIN, JC_CALLER);
    for (unsigned i = 0; i < 2 * count; i++)
        registers |= (jc_uint128)*element_at(rows, i, transposes) << 16 * i;
    /* No lane may go on and change a row that others have yet to read. */
    meet_whole_warp("ldmatrix", 0, JC_CALLER);
    return registers;
}

/* The lane that has a row's address collects the row and stores it, as the checks expect. */
void jc_ptx_store_matrices(char *row, unsigned count, bool transposes, jc_uint128 registers)
{
    const uint64_t *holders = meet_whole_warp("stmatrix", (uintptr_t)&registers, JC_CALLER);
    unsigned matrix = jc_lane() / SIDE, line = jc_lane() % SIDE;

    if (matrix < count && jc_access_check(jc_ptx_aligned(row, ROW_BYTES), ROW_BYTES, true,
                                          JC_MANNER_PLAIN, JC_CALLER)) {
        for (unsigned i = 0; i < SIDE; i++) {
            unsigned place = transposes ? i * SIDE + line : line * SIDE + i;
            jc_uint128 held = *(const jc_uint128 *)(uintptr_t)holders[place / 2];

            ((uint16_t *)row)[i] = (uint16_t)(held >> (32 * matrix + 16 * (place % 2)));
        }
    }
    meet_whole_warp("stmatrix", 0, JC_CALLER);
}

uint32_t jc_ptx_transpose(uint32_t pair)
{
    const uint64_t *pairs = meet_whole_warp("movmatrix", pair, JC_CALLER);
    unsigned place = jc_lane() % 4 * 2 * SIDE + jc_lane() / 4, shift = place % 2 * 16;

    return (uint32_t)((pairs[place / 2] >> shift & 0xffff) |
                      pairs[(place + SIDE) / 2] >> shift << 16);
}

static const struct {
    cudaDataType type;
    int per_register;
} elements[] = {
    [JC_PTX_u8] = {CUDA_R_8U, 4},     [JC_PTX_s8] = {CUDA_R_8I, 4},
    [JC_PTX_s32] = {CUDA_R_32I, 1},   [JC_PTX_f16] = {CUDA_R_16F, 2},
    [JC_PTX_bf16] = {CUDA_R_16BF, 2}, [JC_PTX_f32] = {CUDA_R_32F, 1},
    [JC_PTX_tf32] = {CUDA_R_32F, 1},  [JC_PTX_f64] = {CUDA_R_64F, 1},
};

static void multiply(int m, int k, const enum jc_ptx_type types[JC_MMA_OPERANDS],
                     const void *const registers[JC_MMA_OPERANDS], bool saturates)
{
    int run = elements[types[JC_MMA_A]].per_register, stacked = m / SIDE;
    const struct jc_fragment_shape shapes[] = {
        [JC_MMA_A] = {elements[types[JC_MMA_A]].type, m, k, run, stacked, false},
        [JC_MMA_B] = {elements[types[JC_MMA_B]].type, SIDE, k, run, 1, true},
        [JC_MMA_C] = {elements[types[JC_MMA_C]].type, m, SIDE, 2, stacked, false},
        [JC_MMA_D] = {elements[types[JC_MMA_D]].type, m, SIDE, 2, stacked, false},
    };

    jc_fragment_multiply(shapes, registers, saturates);
}

jc_uint128 jc_ptx_multiply(int m, int k, enum jc_ptx_type d_type, enum jc_ptx_type a_type,
                           enum jc_ptx_type b_type, enum jc_ptx_type c_type, bool saturates,
                           jc_uint128 a, jc_uint128 b, jc_uint128 c)
{
    jc_uint128 d = 0;

    multiply(m, k, (enum jc_ptx_type[]){a_type, b_type, c_type, d_type},
             (const void *[]){&a, &b, &c, &d}, saturates);
    return d;
}

void jc_ptx_multiply_doubles(int k, uint64_t *d, const uint64_t *a, const uint64_t *b,
                             const uint64_t *c)
{
    multiply(2 * SIDE, k, (enum jc_ptx_type[]){JC_PTX_f64, JC_PTX_f64, JC_PTX_f64, JC_PTX_f64},
             (const void *[]){a, b, c, d}, false);
}
