// The report says: host pointer used on the device
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; } // BUG
int main() {
    static int h[32];
    fill<<<1, 32>>>(h);
    cudaDeviceSynchronize();
}
