#include <stdio.h>

__global__ void hello() { printf("device %d: thread %d\n", 1000, threadIdx.x); }

int main()
{
    printf("host %d\n", 1000);
    hello<<<1, 4>>>();
    cudaDeviceSynchronize();
}
