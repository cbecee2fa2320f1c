// Prints the peak memory in KiB after a launch of 2^16 threads, and after one of 2^30.
#include <cstdio>

__managed__ unsigned blocks;

__global__ void count() {
    if (threadIdx.x == 0) atomicAdd(&blocks, 1);
}

static long peakAfter(unsigned threads) {
    char line[256];
    long peak = 0;
    blocks = 0;
    count<<<threads / 1024, 1024>>>();
    cudaDeviceSynchronize();
    if (blocks != threads / 1024) exit(1);
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &peak);
    fclose(status);
    return peak;
}

int main() {
    peakAfter(1 << 16);  // Measuring takes some memory of its own, the first time.
    long small = peakAfter(1 << 16), large = peakAfter(1 << 30);
    printf("%ld %ld\n", small, large);
}
