// Warp functions with partial masks and warps, lockstep code, barrier votes and every atomic.
#include <cstdio>
#define FULL 0xffffffffu
__managed__ unsigned out[64];

static void show(const char *label, int n, const char *format = " %d") {
    cudaDeviceSynchronize();
    printf("%s:", label);
    for (int i = 0; i < n; i++) printf(format, out[i]);
    printf("\n");
}

__global__ void halves() {
    int lane = threadIdx.x;
    if (lane % 2) out[lane] = __shfl_xor_sync(0xaaaaaaaa, lane * 10, 2);
    else out[lane] = __popc(__ballot_sync(0x55555555, lane > 9)) + __all_sync(0x55555555, lane < 31);
}
__global__ void segments() {
    int lane = threadIdx.x;
    long long wide = __shfl_up_sync(FULL, (long long)lane << 40, 2, 4);
    out[lane] = (wide >> 40) * 10000 + (int)__shfl_xor_sync(FULL, (double)lane, 8, 8) * 100 + __shfl_sync(FULL, lane, -1, 16);
}
__global__ void leavers() {
    if (threadIdx.x >= 37) return;
    int same;
    unsigned all = __match_all_sync(FULL, threadIdx.x / 32, &same);
    if (threadIdx.x % 32 == 0) { out[threadIdx.x / 16] = all; out[threadIdx.x / 16 + 1] = same; }
}
__global__ void active() {
    if (threadIdx.x % 3 == 0) { unsigned mask = __activemask(); if (threadIdx.x == 0) out[0] = mask; }
    __syncwarp();
    unsigned mask = __activemask();
    if (threadIdx.x == 5) out[1] = mask;
}
__global__ void votes() {
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    int count = __syncthreads_count(t % 3 == 0), all = __syncthreads_and(t < 70), none = __syncthreads_and(t), any = __syncthreads_or(t == 69);
    if (t == 33) { out[0] = count; out[1] = all != 0; out[2] = none != 0; out[3] = any != 0; }
}
__device__ void lastWarp(volatile unsigned *s, int t) { s[t] += s[t + 32]; s[t] += s[t + 16]; s[t] += s[t + 8]; s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1]; }
__global__ void classicSum() {
    __shared__ unsigned s[256];
    int t = threadIdx.x;
    s[t] = t + blockIdx.x;
    __syncthreads();
    for (int half = 128; half > 32; half /= 2) { if (t < half) s[t] += s[t + half]; __syncthreads(); }
    if (t < 32) lastWarp(s, t);
    if (t == 0) out[blockIdx.x] = s[0];
}
__global__ void classicScan(int width) {
    __shared__ volatile unsigned s[64];
    int t = threadIdx.x, lane = t % 32;
    s[t] = t;
    for (int d = 1; d < width; d *= 2) if (lane >= d) s[t] += s[t - d];
    out[t] = s[t | 31] - s[t];
}
__global__ void classicSort(int rounds) {
    __shared__ volatile unsigned s[32];
    int t = threadIdx.x;
    s[t] = t * 13 % 32 * 3;
    for (int round = 0; round < rounds; round++)
        if (t % 2 == round % 2 && t < 31) { unsigned a = s[t], b = s[t + 1]; s[t] = min(a, b); s[t + 1] = max(a, b); }
    out[t] = s[t];
}
__global__ void twoLines() { printf("a%d ", threadIdx.x); if (threadIdx.x == 1) printf("once "); printf("b%d ", threadIdx.x); }

struct Totals { int i[8]; unsigned u[6]; unsigned long long wide[4]; long long low; float f[2]; double d; unsigned short narrow; };
__managed__ Totals totals = {{0, 0, 99, -99, -1, 0, 0, 0}, {0, 0, ~0u, 0, 0, 0}, {0, ~0ull, 0, 0}, 0, {0, 0}, 0, 0};
__global__ void atomics() {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    Totals *p = &totals;
    atomicAdd(&p->i[0], t); atomicSub(&p->i[1], t); atomicMin(&p->i[2], t - 50); atomicMax(&p->i[3], -t - 3);
    atomicAnd(&p->i[4], ~(1 << t % 20)); atomicOr(&p->i[5], 1 << t % 20); atomicXor(&p->i[6], t * t);
    atomicAdd_system(&p->u[4], atomicExch(&p->i[7], t + 1) == 0);
    atomicInc(&p->u[0], 76); atomicDec(&p->u[1], 76); atomicMin(&p->u[2], 0x80000000u + t); atomicMax(&p->u[3], 0x7fffff00u + t);
    atomicAdd(&p->wide[0], 1ull << 33); atomicMin(&p->wide[1], (1ull << 63) + t); atomicOr(&p->wide[2], 1ull << t % 64); atomicMin(&p->low, -(1ll << 40) * t);
    atomicAdd(&p->f[0], 0.5f); atomicExch(&p->f[1], 2.5f); atomicAdd(&p->d, t * 0.25);
    for (unsigned short seen = 0, old; (old = atomicCAS(&p->narrow, seen, (unsigned short)(seen + 3))) != seen;) seen = old;
}

int main() {
    halves<<<1, 32>>>(); show("halves", 32);
    segments<<<1, 32>>>(); show("segments", 32);
    leavers<<<1, 48>>>(); show("leavers", 4, " %x");
    active<<<1, 32>>>(); show("active", 2, " %x");
    votes<<<1, dim3(10, 7)>>>(); show("votes", 4);
    classicSum<<<3, 256>>>(); show("sum", 3);
    classicScan<<<1, 64>>>(32); show("scan", 64);
    classicSort<<<1, 32>>>(32); show("sort", 32);
    twoLines<<<1, 3>>>(); show("printed", 0);
    atomics<<<4, 100>>>();
    cudaDeviceSynchronize();
    for (int i = 0; i < 7; i++) printf("%d ", totals.i[i]);
    for (int i = 0; i < 5; i++) printf("%x ", totals.u[i]);
    printf("\n%llx %llx %llx %lld %.1f %.1f %.2f %d\n", totals.wide[0], totals.wide[1], totals.wide[2], totals.low, totals.f[0], totals.f[1], totals.d, totals.narrow);
    return 0;
}
