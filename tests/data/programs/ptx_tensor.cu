// Tensor cores by inline PTX: a checksum of each form over random registers, and a pipelined GEMM.
// With a file name as its argument, the program writes every result there.
#include <cstdio>

typedef unsigned long long u64;
enum Kind { HALVES, BFLOATS, FLOATS, DOUBLES, BYTES, SUMS, KINDS };
const int THREADS = 256, REGISTERS = 16;

#define R(i) "r"((unsigned)in[i])
#define D(i) "l"(in[i])
#define C(i) "r"((unsigned)sums[i])
#define OUT4 "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])

// X(shape and types, A and B, C, the operands). %4 to %7 are A, %8 and %9 B, %10 to %13 C.
#define D2 "{%0, %1}, "
#define D4 "{%0, %1, %2, %3}, "
#define AB1 "{%4}, {%8}, "
#define AB2 "{%4, %5}, {%8}, "
#define AB4 "{%4, %5, %6, %7}, {%8, %9}, "
#define C2 "{%10, %11};"
#define C4 "{%10, %11, %12, %13};"
#define NARROW(X)                                                                                  \
    X("m16n8k8.row.col.f16.f16.f16.f16", HALVES, HALVES, D2 AB2 C2)                                \
    X("m16n8k16.row.col.f16.f16.f16.f16", HALVES, HALVES, D2 AB4 C2)                               \
    X("m16n8k8.row.col.f32.f16.f16.f32", HALVES, FLOATS, D4 AB2 C4)                                \
    X("m16n8k16.row.col.f32.f16.f16.f32", HALVES, FLOATS, D4 AB4 C4)                               \
    X("m16n8k8.row.col.f32.bf16.bf16.f32", BFLOATS, FLOATS, D4 AB2 C4)                             \
    X("m16n8k16.row.col.f32.bf16.bf16.f32", BFLOATS, FLOATS, D4 AB4 C4)                            \
    X("m16n8k4.row.col.f32.tf32.tf32.f32", FLOATS, FLOATS, D4 AB2 C4)                              \
    X("m16n8k8.row.col.f32.tf32.tf32.f32", FLOATS, FLOATS, D4 AB4 C4)                              \
    X("m8n8k16.row.col.s32.s8.u8.s32", BYTES, SUMS, D2 AB1 C2)                                     \
    X("m16n8k16.row.col.s32.u8.u8.s32", BYTES, SUMS, D4 AB2 C4)                                    \
    X("m16n8k32.row.col.s32.s8.s8.s32", BYTES, SUMS, D4 AB4 C4)                                    \
    X("m16n8k32.row.col.satfinite.s32.u8.s8.s32", BYTES, SUMS, D4 AB4 C4)

// Here %4 to %11 are A, %12 to %15 B, and %16 to %19 C.
#define WIDE(X)                                                                                    \
    X("m8n8k4.row.col.f64.f64.f64.f64", , , D2 "{%4}, {%12}, {%16, %17};")                         \
    X("m16n8k4.row.col.f64.f64.f64.f64", , , D4 "{%4, %5}, {%12}, {%16, %17, %18, %19};")          \
    X("m16n8k8.row.col.f64.f64.f64.f64", , ,                                                       \
      D4 "{%4, %5, %6, %7}, {%12, %13}, {%16, %17, %18, %19};")                                    \
    X("m16n8k16.row.col.f64.f64.f64.f64", , ,                                                      \
      D4 "{%4, %5, %6, %7, %8, %9, %10, %11}, {%12, %13, %14, %15}, {%16, %17, %18, %19};")

// %4 is the address of a row, and %5 to %8 are values. A store is then read back as it lies.
#define READ_BACK " bar.warp.sync -1; ld.shared.v4.b32 " D4 "[%4]; bar.warp.sync -1;"
#define MOVES(X)                                                                                   \
    X("ldmatrix.sync.aligned.m8n8.x1.shared.b16", , , " {%0}, [%4];")                              \
    X("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16", , , " " D2 "[%4];")                        \
    X("ldmatrix.sync.aligned.x4.m8n8.shared::cta.b16", , , " " D4 "[%4];")                         \
    X("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16", , , " " D4 "[%4];")                        \
    X("movmatrix.sync.aligned.m8n8.trans.b16", , , " %0, %5;")                                     \
    X("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16", , , " [%4], {%5};" READ_BACK)              \
    X("stmatrix.sync.aligned.m8n8.x2.shared.b16", , , " [%4], {%6, %7};" READ_BACK)                \
    X("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16", , , " [%4], {%5, %6, %7, %8};" READ_BACK)

#define NAME(name, factors, sum, operands) name,
const char *const names[] = {NARROW(NAME) WIDE(NAME) MOVES(NAME)};
const int COUNT = sizeof names / sizeof *names;

__managed__ u64 inputs[KINDS][THREADS][REGISTERS], results[COUNT][THREADS][4];

template <class T> __device__ __noinline__ void record(int row, T a, T b, T c, T d)
{
    u64 *result = results[row][threadIdx.x];

    result[0] = a, result[1] = b, result[2] = c, result[3] = d;
}

#define MULTIPLY(name, factors, sum, operands)                                                     \
    {                                                                                              \
        const u64 *in = inputs[factors][threadIdx.x], *sums = inputs[sum][threadIdx.x] + 8;        \
        unsigned out[4] = {};                                                                      \
        asm volatile("mma.sync.aligned." name " " operands                                         \
                     : "+r"(out[0]), "+r"(out[1]), "+r"(out[2]), "+r"(out[3])                      \
                     : R(0), R(1), R(2), R(3), R(4), R(5), C(0), C(1), C(2), C(3));                \
        record(row++, out[0], out[1], out[2], out[3]);                                             \
    }

#define MULTIPLY_DOUBLES(name, factors, sum, operands)                                             \
    {                                                                                              \
        const u64 *in = inputs[DOUBLES][threadIdx.x];                                              \
        u64 out[4] = {};                                                                           \
        asm volatile("mma.sync.aligned." name " " operands                                         \
                     : "+l"(out[0]), "+l"(out[1]), "+l"(out[2]), "+l"(out[3])                      \
                     : D(0), D(1), D(2), D(3), D(4), D(5), D(6), D(7), D(8), D(9), D(10), D(11),   \
                       D(12), D(13), D(14), D(15));                                                \
        record(row++, out[0], out[1], out[2], out[3]);                                             \
    }

#define MOVE(name, factors, sum, operands)                                                         \
    {                                                                                              \
        unsigned out[4] = {};                                                                      \
        asm volatile(name operands                                                                 \
                     : "+r"(out[0]), "+r"(out[1]), "+r"(out[2]), "+r"(out[3])                      \
                     : "r"(address), R(4), R(5), R(6), R(7) : "memory");                           \
        record(row++, out[0], out[1], out[2], out[3]);                                             \
    }

__global__ void forms()
{
    __shared__ uint4 rows[THREADS];
    const u64 *in = inputs[BYTES][threadIdx.x];
    unsigned address = __cvta_generic_to_shared(&rows[threadIdx.x / 32 * 32 + threadIdx.x * 5 % 32]);
    int row = 0;

    NARROW(MULTIPLY)
    WIDE(MULTIPLY_DOUBLES)
    rows[threadIdx.x] = make_uint4(in[0], in[1], in[2], in[3]);
    __syncwarp();
    MOVES(MOVE)
}

// C = A * B for square matrices of halves. A block of four warps makes a tile of 32 x 32.
const int SIZE = 128, TILE = 32, STAGES = 3;

__global__ void gemm(const unsigned short *a, const unsigned short *b, float *c)
{
    extern __shared__ uint4 stages[]; // each has a tile of A and one of B, in swizzled chunks of 8
    unsigned base = __cvta_generic_to_shared(stages), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    auto chunk = [=](int stage, int matrix, int row, int column) {
        return base + 16 * ((stage % STAGES * 2 + matrix) * 128 + row * 4 + (column ^ row / 2 % 4));
    };
    auto fetch = [=](int step) {
        int row = threadIdx.x / 4, column = threadIdx.x % 4;

        if (step < SIZE / TILE)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16; cp.async.cg.shared.global [%2], [%3], 16;"
                         ::"r"(chunk(step, 0, row, column)),
                         "l"(a + (blockIdx.y * TILE + row) * SIZE + step * TILE + 8 * column),
                         "r"(chunk(step, 1, row, column)),
                         "l"(b + (step * TILE + row) * SIZE + blockIdx.x * TILE + 8 * column));
        asm volatile("cp.async.commit_group;");
    };
    float sums[2][4] = {};

    for (int step = 0; step < STAGES - 1; step++)
        fetch(step);
    for (int step = 0; step < SIZE / TILE; step++) {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2));
        __syncthreads();
        fetch(step + STAGES - 1);
        for (int k = 0; k < 2; k++) {
            unsigned left[4], out[4];

            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 " D4 "[%4];"
                         : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
                         : "r"(chunk(step, 0, warp / 2 * 16 + lane % 16, 2 * k + lane / 16)));
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 " D4 "[%4];"
                         : OUT4 : "r"(chunk(step, 1, 16 * k + lane % 16, warp % 2 * 2 + lane / 16)));
            for (int n = 0; n < 2; n++)
                asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 " D4 AB4 "{%0, %1, %2, %3};"
                             : "+f"(sums[n][0]), "+f"(sums[n][1]), "+f"(sums[n][2]), "+f"(sums[n][3])
                             : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]),
                               "r"(out[2 * n]), "r"(out[2 * n + 1]));
        }
    }
    for (int n = 0; n < 2; n++)
        for (int i = 0; i < 4; i++)
            c[(blockIdx.y * TILE + warp / 2 * 16 + lane / 4 + i / 2 * 8) * SIZE + blockIdx.x * TILE +
              warp % 2 * 16 + n * 8 + lane % 4 * 2 + i % 2] = sums[n][i];
}

u64 next_random()
{
    static u64 state = 1;

    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 29;
}

// Its exponent lies within `spread` of 0. A `spread` of 0 allows any bits, even those of a NaN.
u64 real(int bits, int fraction, int spread)
{
    u64 sign = 1ull << (bits - 1), unit = 1ull << fraction, value = next_random() >> (64 - bits);

    if (!spread)
        return value;
    return (value & (sign | (unit - 1))) + sign / 2 - unit + (next_random() % (2 * spread) - spread) * unit;
}

u64 input(int kind, int warp)
{
    int spread = warp == 7 ? 0 : 1 + warp;

    if (kind == HALVES || kind == BFLOATS) {
        u64 upper = real(16, kind == HALVES ? 10 : 7, spread);
        return upper << 16 | real(16, kind == HALVES ? 10 : 7, spread);
    }
    if (kind == FLOATS || kind == DOUBLES)
        return kind == FLOATS ? real(32, 23, spread) : real(64, 52, 1 + warp);
    return kind == SUMS && warp % 2 ? 0x7fff0000 + next_random() % 0x20000 : next_random() >> 32;
}

template <class T> unsigned checksum(const T *values, int count)
{
    u64 sum = 0;

    for (int i = 0; i < count; i++) {
        sum = (sum ^ values[i]) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 32;
    }
    return (unsigned)sum;
}

int main(int argc, char **argv)
{
    for (int kind = 0; kind < KINDS; kind++)
        for (int i = 0; i < THREADS * REGISTERS; i++)
            inputs[kind][i / REGISTERS][i % REGISTERS] = input(kind, i / REGISTERS / 32);
    forms<<<1, THREADS>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < COUNT; row++)
        printf("%08x %s\n", checksum((u64 *)results[row], 4 * THREADS), names[row]);
    if (FILE *file = argc > 1 ? fopen(argv[1], "w") : NULL) {
        for (int row = 0; row < COUNT; row++)
            for (int i = 0; i < 4 * THREADS; i++)
                fprintf(file, "%s case %d: %llx\n", names[row], i, results[row][i / 4][i % 4]);
        fclose(file);
    }

    unsigned short *factors;
    float *product;
    cudaMallocManaged(&factors, 2 * SIZE * SIZE * sizeof *factors);
    cudaMallocManaged(&product, SIZE * SIZE * sizeof *product);
    for (int i = 0; i < 2 * SIZE * SIZE; i++)
        factors[i] = real(16, 10, 3);
    gemm<<<dim3(SIZE / TILE, SIZE / TILE), 128, STAGES * 2 * 128 * sizeof(uint4)>>>(
        factors, factors + SIZE * SIZE, product);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%08x gemm, starting with %.9g\n", checksum((unsigned *)product, SIZE * SIZE), product[0]);
    cudaFree(factors);
    cudaFree(product);
}
