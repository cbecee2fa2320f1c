// Prints the peak memory in KiB after a launch of 2^16 threads, and after one of 2^30.
#include <cstdio>
#include <initializer_list>
#include <sys/resource.h>

__managed__ unsigned blocks;

__global__ void count() {
    if (threadIdx.x == 0) atomicAdd(&blocks, 1);
}

int main() {
    for (unsigned threads : {1u << 16, 1u << 30}) {
        rusage usage;
        blocks = 0;
        count<<<threads / 1024, 1024>>>();
        cudaDeviceSynchronize();
        if (blocks != threads / 1024) return 1;
        getrusage(RUSAGE_SELF, &usage);
        printf("%ld\n", usage.ru_maxrss);
    }
}
