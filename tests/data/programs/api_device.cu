// Properties, limits, kernels' attributes, streams and events; then a fault, and a reset.
#include <cstdio>
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <device_launch_parameters.h>
#define SHOW(call) printf("%-72.72s %s\n", #call, cudaGetErrorName(call))

__device__ int counter = 5;
__global__ void count() { counter++; }
__global__ void __launch_bounds__(128) bounded() {}
__global__ void roomy(int *out, int n) {
    __shared__ int fixed[256];
    extern __shared__ int rest[];
    fixed[threadIdx.x] = rest[n - 1 - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = fixed[threadIdx.x ^ 1] + rest[n - 1];
}
__global__ void misalign(char *p) { *(int *)(p + 1) = 1; }
void notAKernel() {}

static void device() {
    cudaDeviceProp p;
    int value, least, greatest;
    size_t limit;
    SHOW(cudaGetDeviceProperties(&p, 0));
    printf("%d %d %zu %zu %d %d %d\n", p.warpSize, p.maxThreadsPerBlock, p.sharedMemPerBlock, p.totalConstMem, p.maxThreadsDim[2], p.maxGridSize[0], p.maxGridSize[1]);
    SHOW(cudaGetDeviceProperties(&p, 99));
    SHOW(cudaSetDevice(99));
    SHOW(cudaSetDevice(0));
    SHOW(cudaChooseDevice(&value, &p));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    printf("agrees: %d\n", value == p.multiProcessorCount);
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaSetDeviceFlags(0x4000));
    for (auto which : {cudaLimitStackSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimePendingLaunchCount}) {
        cudaDeviceGetLimit(&limit, which);
        printf("limit %d is %zu\n", (int)which, limit);
    }
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    printf("priorities %d %d\n", least, greatest);
    SHOW(cudaProfilerStart());
    SHOW(cudaProfilerStop());
    printf("%s; %s\n", cudaGetErrorName((cudaError_t)12345), cudaGetErrorString((cudaError_t)12345));
    cudaGetLastError();
}

static void kernels() {
    cudaFuncAttributes a;
    int *d, blocks, grid, size;
    cudaMalloc(&d, 1024);
    SHOW(cudaFuncGetAttributes(&a, roomy));
    printf("shared %zu, dynamic %d, threads %d\n", a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, a.maxThreadsPerBlock);
    cudaFuncGetAttributes(&a, bounded);
    printf("bounded to %d\n", a.maxThreadsPerBlock);
    SHOW(cudaFuncGetAttributes(&a, notAKernel));
    SHOW(cudaLaunchKernel(notAKernel, 1, 1, nullptr));
    bounded<<<1, 256>>>();
    SHOW(cudaGetLastError());
    count<<<1, dim3(1, 1, 65)>>>();
    SHOW(cudaGetLastError());
    count<<<dim3(1, 65536), 1>>>();
    SHOW(cudaGetLastError());
    roomy<<<1, 256, 48 << 10>>>(d, 12 << 10);
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
    SHOW(cudaFuncSetAttribute(roomy, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    roomy<<<1, 256, 60 << 10>>>(d, 15 << 10);
    SHOW(cudaGetLastError());
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 2048, 0));
    printf("%d blocks\n", blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 0, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &size, count));
    printf("best block %d\n", size);
    cudaOccupancyMaxPotentialBlockSize(&grid, &size, bounded);
    printf("best block %d\n", size);
    SHOW(cudaLaunchCooperativeKernel(count, 1 << 20, 256, nullptr));
    cudaGetLastError();
}

static void CUDART_CB callback(cudaStream_t, cudaError_t status, void *data) { *(int *)data = 10 + status; }

static void streams() {
    cudaStream_t s;
    cudaEvent_t first, second, untimed;
    unsigned flags;
    int priority, called = 0;
    float ms;
    SHOW(cudaStreamCreateWithFlags(&s, 8));
    SHOW(cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -100));
    cudaStreamGetFlags(s, &flags);
    cudaStreamGetPriority(s, &priority);
    printf("flags %u, priority %d\n", flags, priority);
    SHOW(cudaEventCreateWithFlags(&first, 64));
    SHOW(cudaEventCreateWithFlags(&first, cudaEventInterprocess));
    cudaEventCreate(&first);
    cudaEventCreate(&second, cudaEventBlockingSync);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(first));
    SHOW(cudaEventSynchronize(first));
    SHOW(cudaStreamWaitEvent(s, first));
    SHOW(cudaEventElapsedTime(&ms, first, second));
    cudaEventRecord(first, s);
    cudaEventRecord(untimed, cudaStreamPerThread);
    SHOW(cudaStreamAddCallback(s, callback, &called, 0));
    SHOW(cudaStreamAddCallback(s, callback, &called, 1));
    cudaEventRecord(second, s);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&ms, first, untimed));
    SHOW(cudaEventElapsedTime(&ms, first, second));
    printf("called %d\n", called);
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaStreamDestroy(nullptr));
    SHOW(cudaStreamSynchronize(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(s));
    cudaGetLastError();
}

static void afterFault() {
    cudaDeviceProp p;
    cudaStream_t s;
    int value;
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaGetDeviceProperties(&p, 0));
    SHOW(cudaStreamCreate(&s));
    SHOW(cudaFree(nullptr));
    count<<<1, 1>>>();
    SHOW(cudaGetLastError());
}

int main() {
    int *d, value;
    device();
    kernels();
    streams();
    count<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, counter, 4);
    printf("counter %d\n", value);
    SHOW(cudaDeviceReset());
    cudaMemcpyFromSymbol(&value, counter, 4);
    printf("counter %d\n", value);
    cudaMalloc(&d, 64);
    misalign<<<1, 1>>>((char *)d);
    afterFault();
    return 0;
}
