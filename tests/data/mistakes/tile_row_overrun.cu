// The report says: index 8 of tile | from 0 to 7
#include <cstdio>
__global__ void k(int *a) {
    __shared__ int tile[9][8];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = x;
    __syncthreads();
    if (y < 8) a[y * 8 + x] = tile[y][x + 1]; // BUG
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    k<<<1, dim3(8, 9)>>>(a);
    cudaDeviceSynchronize();
}
