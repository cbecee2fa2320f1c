// Prints the peak memory in KiB after a launch of 2^16 threads, and after one of 2^30.
#include <cstdio>
#include <sys/resource.h>

__managed__ unsigned blocks;

__global__ void count() {
    if (threadIdx.x == 0) atomicAdd(&blocks, 1);
}

static long peakAfter(unsigned threads) {
    rusage usage;
    blocks = 0;
    count<<<threads / 1024, 1024>>>();
    cudaDeviceSynchronize();
    if (blocks != threads / 1024) exit(1);
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main() {
    long small = peakAfter(1 << 16), large = peakAfter(1 << 30);
    printf("%ld %ld\n", small, large);
}
