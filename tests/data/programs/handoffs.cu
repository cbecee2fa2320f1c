// Correct ways for threads and blocks to share data, none of which is a race.
#include <cstdio>
__device__ unsigned finished, arrived, nextTile;
__device__ int partial[64], lock, guarded;
__device__ volatile int prefix[64], ready[64];
__managed__ int out[8];
__managed__ double precise;

__global__ void lastBlockAdds() {
    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x * blockIdx.x;
        __threadfence();
        isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) atomicAdd(&out[0], partial[threadIdx.x]);
}
__global__ void locks() {
    __shared__ int blockLock, blockTotal;
    if (threadIdx.x == 0) blockLock = blockTotal = 0;
    __syncthreads();
    while (atomicCAS(&blockLock, 0, 1)) {}
    __threadfence_block();
    blockTotal += threadIdx.x;
    __threadfence_block();
    atomicExch(&blockLock, 0);
    __syncthreads();
    if (threadIdx.x) return;
    while (atomicExch(&lock, 1)) __nanosleep(20);
    __threadfence();
    out[1] = guarded += blockTotal;
    __threadfence();
    atomicExch(&lock, 0);
}
__global__ void handMadeGridBarrier() {
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = 100 + blockIdx.x;
        __threadfence();
        atomicAdd(&arrived, 1);
        while (atomicAdd(&arrived, 0) < gridDim.x) {}
        __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 7) atomicAdd(&out[2], partial[(blockIdx.x + 1) % gridDim.x] * blockIdx.x);
}
__global__ void chainedScan() {
    int tile = atomicAdd(&nextTile, 1);
    while (tile && !ready[tile - 1]) {}
    prefix[tile] = tile + (tile ? prefix[tile - 1] : 0);
    __threadfence();
    ready[tile] = 1;
    if (tile == 63) out[3] = prefix[tile];
}
__global__ void waitForLaterThreads() {
    __shared__ volatile int turn;
    __shared__ int value;
    if (threadIdx.x == 0) { turn = 95; value = 0; }
    __syncthreads();
    if (threadIdx.x % 19) return;
    while (turn != threadIdx.x) {}
    __threadfence_block();
    out[4] = value = value * 3 + threadIdx.x;
    __threadfence_block();
    turn = threadIdx.x - 19;
}
__global__ void sameValueAndNeighbouringBytes() {
    __shared__ int found, width;
    __shared__ unsigned char bytes[128];
    if (threadIdx.x == 0) found = 0;
    width = blockDim.x;
    bytes[threadIdx.x] = threadIdx.x % width;
    __syncthreads();
    if (bytes[127 - threadIdx.x] % 5 == 0) found = 1;
    __syncthreads();
    out[5] = found;
}
__global__ void warpsAndHalves() {
    __shared__ int s[64];
    int t = threadIdx.x, v = t;
    unsigned half = t & 16 ? 0xffff0000 : 0xffff;
    for (int d = 8; d; d /= 2) { s[t] = v; __syncwarp(half); v += s[t ^ d]; __syncwarp(half); }
    s[t] = v;
    __syncwarp();
    if (t % 32 == 0) atomicAdd(&out[6], s[t] * s[t + 16]);
}
__global__ void lookBeforeSwapping() {
    unsigned long long *p = (unsigned long long *)&precise, old = *p, seen;
    do { seen = old; old = atomicCAS(p, seen, __double_as_longlong(__longlong_as_double(seen) + 0.5)); } while (old != seen);
    int v = threadIdx.x * 37 % 101;
    if (v > out[7]) atomicMax(&out[7], v);
}

int main() {
    lastBlockAdds<<<64, 64>>>();
    locks<<<8, 96>>>();
    handMadeGridBarrier<<<12, 32>>>();
    chainedScan<<<64, 1>>>();
    waitForLaterThreads<<<1, 96>>>();
    sameValueAndNeighbouringBytes<<<3, 128>>>();
    warpsAndHalves<<<2, 64>>>();
    lookBeforeSwapping<<<4, 64>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int v : out) printf("%d ", v);
    printf("%.1f\n", precise);
    return 0;
}
