// The integer, SIMD, conversion and rounded-arithmetic intrinsics, on edge cases and hashed inputs.
#include <cstdio>
struct Row { char name[64]; unsigned long long hash; };

// Adds one thread's result to the hash of the next row.
__device__ __noinline__ void put(Row *&row, const char *name, unsigned long long bits) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long mixed = (bits + i * 0x9e3779b97f4a7c15ull) * 0xbf58476d1ce4e5b9ull;
    atomicAdd(&row->hash, (mixed ^ mixed >> 29) * 0x94d049bb133111ebull);
    for (int k = 0; i == 0 && name[k]; k++) row->name[k] = name[k];
    row++;
}

static void print(void (*kernel)(Row *), int threads) {
    Row *rows;
    cudaMallocManaged(&rows, 400 * sizeof(Row));
    memset(rows, 0, 400 * sizeof(Row));
    kernel<<<threads / 128, 128>>>(rows);
    cudaDeviceSynchronize();
    for (Row *row = rows; row->name[0]; row++) printf("%08x %s\n", (unsigned)(row->hash >> 32), row->name);
    cudaFree(rows);
}

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du + 1;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// The first 256 threads meet every pair of edge cases.
__device__ unsigned word(int operand) {
    const unsigned edges[16] = {0, 1, 2, 31, 32, 33, 0x7fffffff, 0x80000000, 0xffffffff, 0x80008000, 0x7fff7fff,
                                0x80808080, 0x7f7f7f7f, 0x00ff0180, 0x00800000, 0xfffe0001};
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    return i < 256 && operand < 2 ? edges[i >> 4 * operand & 15] : scramble(4 * i + operand);
}

__device__ double real(int operand) {
    const double edges[16] = {0, -0.0, 0.5, -1.5, 2.5, INFINITY, -INFINITY, NAN, 2147483648.0, -2147483649.0,
                              4294967295.5, 9223372036854775808.0, 3e38, 1e-42, -1.7e308, 1e-320};
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 256 && operand < 2) return edges[i >> 4 * operand & 15];
    long long digits = (unsigned long long)word(operand + 2) << 32 | scramble(word(operand + 2));
    return ldexp((double)digits, (int)(scramble(i + operand) % 70) - 66);
}

// NaNs differ in their payload.
__device__ unsigned long long bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ unsigned long long bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
template <class Integer> __device__ unsigned long long bits(Integer x) { return x; }

#define PUT(...) put(row, #__VA_ARGS__, bits(__VA_ARGS__));
#define MODES(name, ...) PUT(name##_rn(__VA_ARGS__)) PUT(name##_rz(__VA_ARGS__)) PUT(name##_ru(__VA_ARGS__)) PUT(name##_rd(__VA_ARGS__))
#define LANES(name, ...) PUT(name##2(__VA_ARGS__)) PUT(name##4(__VA_ARGS__))
#define ORDER(name) LANES(__vcmp##name, x, y) LANES(__vset##name, x, y)
#define THREE(name) PUT(name##_s32(x, y, z)) PUT(name##_s32_relu(x, y, z)) PUT(name##_u32(x, y, z)) \
                    PUT(name##_s16x2(x, y, z)) PUT(name##_s16x2_relu(x, y, z)) PUT(name##_u16x2(x, y, z))
#define PICKS(pick) THREE(__vi##pick##3) THREE(__viadd##pick) PUT(__vi##pick##_s32_relu(x, y)) PUT(__vi##pick##_s16x2_relu(x, y)) \
                    PUT(__vib##pick##_s32(x, y, &p)) PUT(__vib##pick##_u32(x, y, &q)) PUT(p + 2 * q) \
                    PUT(__vib##pick##_s16x2(x, y, &p, &q)) PUT(p + 2 * q) PUT(__vib##pick##_u16x2(x, y, &p, &q)) PUT(p + 2 * q)

__global__ void integers(Row *row) {
    unsigned x = word(0), y = word(1), z = word(2);
    int i = x, j = y, k = z;
    unsigned long long v = (unsigned long long)x << 32 | y, w = (unsigned long long)y << 32 | z;
    PUT(__brevll(v)) PUT(__ffsll(v)) PUT(__clzll(v)) PUT(__mul24(i, j)) PUT(__mul64hi(v, w)) PUT(__sad(i, j, z))
    PUT(__rhadd(i, j)) PUT(__uhadd(x, y)) PUT(__urhadd(x, y)) PUT(__byte_perm(x, y, z))
    PUT(__funnelshift_lc(z, x, y)) PUT(__funnelshift_r(z, x, y)) PUT(__funnelshift_rc(z, x, y))
    PUT(__fns(x, y % 32, (int)(z % 13) - 6))
    PUT(__dp4a(i, j, k)) PUT(__dp4a(x, y, z)) PUT(__dp2a_lo(i, j, k)) PUT(__dp2a_hi(i, j, k)) PUT(__dp2a_lo(x, y, z))
    PUT(__dp2a_hi(x, y, z)) PUT(__dp4a(make_char4(x, y, z, -3), make_char4(y, z, 5, x), k))
    PUT(min(i, j)) PUT(max(i, y)) PUT(min(x, j)) PUT(max((long long)v, w)) PUT(llmin(v, w)) PUT(ullmax(v, w)) PUT(umin(i, j))
    PUT(__double2hiint(__hiloint2double(i, j))) PUT(__double2loint(__hiloint2double(i, j)))
}

__global__ void lanes(Row *row) {
    unsigned x = word(0), y = word(1), z = word(2);
    bool p, q;
    LANES(__vabs, x) LANES(__vabsss, x) LANES(__vneg, x) LANES(__vnegss, x) LANES(__vabsdiffs, x, y) LANES(__vabsdiffu, x, y)
    LANES(__vadd, x, y) LANES(__vaddss, x, y) LANES(__vaddus, x, y) LANES(__vsub, x, y) LANES(__vsubss, x, y) LANES(__vsubus, x, y)
    LANES(__vavgs, x, y) LANES(__vavgu, x, y) LANES(__vhaddu, x, y) LANES(__vsads, x, y) LANES(__vsadu, x, y)
    LANES(__vmaxs, x, y) LANES(__vmaxu, x, y) LANES(__vmins, x, y) LANES(__vminu, x, y)
    ORDER(eq) ORDER(ne) ORDER(ges) ORDER(geu) ORDER(gts) ORDER(gtu) ORDER(les) ORDER(leu) ORDER(lts) ORDER(ltu)
    PICKS(min) PICKS(max)
}

__global__ void rounding(Row *row) {
    double a = real(0), b = real(1), c = real(2);
    float f = a, g = b, h = c;
    unsigned x = word(0);
    unsigned long long w = (unsigned long long)x << 32 | word(1);
    MODES(__float2int, f) MODES(__float2uint, f) MODES(__float2ll, f) MODES(__float2ull, f)
    MODES(__double2int, a) MODES(__double2uint, a) MODES(__double2ll, a) MODES(__double2ull, a) MODES(__double2float, a)
    MODES(__int2float, x) MODES(__uint2float, x) MODES(__ll2float, w) MODES(__ull2float, w) MODES(__ll2double, w) MODES(__ull2double, w)
    MODES(__fadd, f, g) MODES(__fsub, f, g) MODES(__fmul, f, g) MODES(__fdiv, f, g) MODES(__frcp, f) MODES(__fsqrt, f) MODES(__fmaf, f, g, h)
    MODES(__dadd, a, b) MODES(__dsub, a, b) MODES(__dmul, a, b) MODES(__ddiv, a, b) MODES(__drcp, a) MODES(__dsqrt, a) MODES(__fma, a, b, c)
    PUT(__int2double_rn(x)) PUT(__uint2double_rn(x)) PUT(__frsqrt_rn(f)) PUT(__saturatef(f))
    PUT(__fmul_rn(f, h) + g) PUT(__dadd_rn(a * c, b))
    PUT(min(f, g)) PUT(max(f, g)) PUT(min(a, b)) PUT(max(f, b))
}

int main() {
    print(integers, 1024);
    print(lanes, 1024);
    print(rounding, 1024);
    return 0;
}
