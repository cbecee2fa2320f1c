// half and bfloat16 with their pairs: conversions, arithmetic, comparisons, maths, shuffles and atomics.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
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
__device__ double real(int operand) {
    const double edges[16] = {0, -0.0, 0.5, -1.5, 1, INFINITY, -INFINITY, NAN, 65504, 65520, 6e-8, -2.9e-8, 2049, 3.39e38, 1e-39, -259};
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 256 && operand < 2) return edges[i >> 4 * operand & 15];
    return ldexp((double)(int)scramble(4 * i + operand), (int)(scramble(i + 5000 * operand) % (i % 2 ? 36 : 8)) - (i % 2 ? 48 : 34));
}

__device__ unsigned long long bits(half x) { return __hisnan(x) ? 0x7fff : __half_as_ushort(x); }
__device__ unsigned long long bits(nv_bfloat16 x) { return __hisnan(x) ? 0x7fff : __bfloat16_as_ushort(x); }
__device__ unsigned long long bits(half2 x) { return bits(x.x) << 16 | bits(x.y); }
__device__ unsigned long long bits(nv_bfloat162 x) { return bits(x.x) << 16 | bits(x.y); }
__device__ unsigned long long bits(float x) { return x != x ? 1 : __float_as_uint(x); }
template <class Integer> __device__ unsigned long long bits(Integer x) { return x; }

#define PUT(...) put(row, #__VA_ARGS__, bits(__VA_ARGS__));
#define MODES(name, x) put(row, #name, ((bits(name##_rn(x)) * 31 + bits(name##_rz(x))) * 31 + bits(name##_ru(x))) * 31 + bits(name##_rd(x)));
#define BOTH_WAYS(stem, name, x) MODES(__##name##2##stem, x) MODES(__##stem##2##name, a)
#define COMPARE(name) put(row, #name, name(a, b) + 2 * bits(name##2(p, q)) + 5ull * name##2_mask(p, q));
#define RELATION(name) COMPARE(__h##name) COMPARE(__h##name##u) PUT(__hb##name##2(p, q) + 2 * __hb##name##u2(p, q))

#define CONVERSIONS(stem, Scalar, Pair) \
    __global__ void stem##Conversions(Row *row) { \
        double d = real(0); \
        float f = d, g = real(1); \
        Scalar a = f, b = g; \
        Pair p(a, b), q(b, Scalar(3)); \
        int i = (int)scramble(threadIdx.x + 999 * blockIdx.x) >> threadIdx.x % 32; \
        long long w = (long long)i * scramble(i); \
        MODES(__float2##stem, f) PUT(__double2##stem(d)) PUT(__##stem##2float(a)) PUT(Scalar(i)) PUT(Scalar(w)) \
        BOTH_WAYS(stem, short, i) BOTH_WAYS(stem, ushort, i) BOTH_WAYS(stem, int, i) BOTH_WAYS(stem, uint, i) \
        BOTH_WAYS(stem, ll, w) BOTH_WAYS(stem, ull, w) PUT(__##stem##2char_rz(a)) PUT(__##stem##2uchar_rz(a)) PUT((int)a) PUT((bool)a) \
        PUT(__floats2##stem##2_rn(f, g)) PUT(__float22##stem##2_rn(__##stem##22float2(p))) PUT(__float2##stem##2_rn(f)) \
        PUT(__##stem##2##stem##2(a)) PUT(__lows2##stem##2(p, q)) PUT(__highs2##stem##2(p, q)) PUT(__high2##stem##2(p)) PUT(__low2float(p)) \
        PUT(__shfl_xor_sync(~0u, a, 5)) PUT(__shfl_down_sync(~0u, p, 3, 8)) PUT(__shfl_up_sync(~0u, p, 1)) PUT(__shfl_sync(~0u, b, 7)) \
    }

CONVERSIONS(half, half, half2)
CONVERSIONS(bfloat16, nv_bfloat16, nv_bfloat162)

template <class Scalar, class Pair> __global__ void arithmetic(Row *row) {
    Scalar a = real(0), b = real(1), c = real(2), step = a;
    Pair p(a, c), q(b, a), r(c, b), sum = p;
    PUT(__hadd(a, b)) PUT(__hsub(a, b)) PUT(__hmul(a, b)) PUT(__hdiv(a, b)) PUT(__hfma(a, b, c))
    PUT(__hadd2_sat(p, q)) PUT(__hsub2_sat(p, q)) PUT(__hmul2_sat(p, q)) PUT(__hfma2_sat(p, q, r)) PUT(__hfma2_relu(p, q, r))
    PUT(__hadd2_rn(__hmul2_rn(p, q), r)) PUT(__hcmadd(p, q, r)) PUT(__habs2(p)) PUT(-p) PUT(p / q) PUT(sum -= q) PUT(step++) PUT(--step)
    PUT(__hmax2(p, q)) PUT(__hmin2(p, q)) PUT(__hmax2_nan(p, q)) PUT(__hmin2_nan(p, q)) PUT(__hisinf(a)) PUT(__hisnan2(p))
    RELATION(eq) RELATION(ne) RELATION(lt) RELATION(le) RELATION(gt) RELATION(ge)
    PUT((a == b) + 2 * (a != b) + 4 * (a < b) + 8 * (a >= b)) PUT((p == q) + 2 * (p != q) + 4 * (p <= q) + 8 * (p > q))
    PUT(h2ceil(p)) PUT(h2floor(p)) PUT(h2rint(p)) PUT(h2trunc(p))
}

template <class Scalar, class Pair> __global__ void maths() {
    for (float x : {0.3f, 1.75f, 4.2f}) {
        Scalar a = x;
        Scalar all[] = {hsqrt(a), hrsqrt(a), hrcp(a), hexp(a), hexp2(a), hexp10(a), hlog(a), hlog2(a), hlog10(a), hsin(a), hcos(a), htanh(a), h2exp(Pair(a, -a)).y};
        for (Scalar value : all) printf(" %.4g", (float)value);
        printf("\n");
    }
}

template <class Scalar, class Pair> __global__ void count(Scalar *scalars, Pair *pair) {
    atomicAdd(&scalars[threadIdx.x % 2], Scalar(1 + threadIdx.x % 2));
    atomicAdd(pair, Pair(Scalar(0.5f), Scalar(-1)));
}

template <class Scalar, class Pair> static void show(const char *name, void (*conversions)(Row *)) {
    printf("%s: sizes %zu and %zu, alignments %zu and %zu\n", name, sizeof(Scalar), sizeof(Pair), alignof(Scalar), alignof(Pair));
    print(conversions, 1024);
    print(arithmetic<Scalar, Pair>, 1024);
    maths<Scalar, Pair><<<1, 1>>>();
    Pair host[2], *totals;
    cudaMalloc(&totals, sizeof host);
    cudaMemset(totals, 0, sizeof host);
    count<<<6, 64>>>((Scalar *)totals, totals + 1);
    cudaMemcpy(host, totals, sizeof host, cudaMemcpyDeviceToHost);
    printf("atomics %g %g %g %g, on the host %g\n", (float)host[0].x, (float)host[0].y, (float)host[1].x, (float)host[1].y, (float)(host[0].x / Scalar(7)));
    cudaFree(totals);
}

int main() {
    show<half, half2>("half", halfConversions);
    show<nv_bfloat16, nv_bfloat162>("bfloat16", bfloat16Conversions);
    printf("%g %g\n", (float)half(nv_bfloat16(1.2345f)), (float)nv_bfloat16(CUDART_MAX_NORMAL_FP16));
    return 0;
}
