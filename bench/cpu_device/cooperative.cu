// Makes ten cooperative launches at full occupancy. Prints "NAME MS" for their mean, and for that of all but the first.
#include <chrono>
#include <cooperative_groups.h>
#include <cstdio>

const int LAUNCHES = 10;

__global__ void meet(int *arrived, int *agreed) {
    auto grid = cooperative_groups::this_grid();
    if (threadIdx.x == 0) atomicAdd(arrived, 1);
    grid.sync();
    if (grid.thread_rank() == 0) { *agreed += *arrived == gridDim.x; *arrived = 0; }
}

int main() {
    int *arrived, blocks, threads;
    double first = 0, all = 0;
    cudaMallocManaged(&arrived, 2 * sizeof(int));
    int *agreed = arrived + 1;
    void *arguments[] = {&arrived, &agreed};
    *arrived = *agreed = 0;
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, meet);
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < LAUNCHES; i++) {
        cudaLaunchCooperativeKernel((void *)meet, blocks, threads, arguments);
        cudaDeviceSynchronize();
        all = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        if (i == 0) first = all;
    }
    if (*agreed != LAUNCHES) { fprintf(stderr, "the blocks did not all meet\n"); return 1; }
    printf("ten_launches %f\nlater_launches %f\n", all / LAUNCHES, (all - first) / (LAUNCHES - 1));
}
