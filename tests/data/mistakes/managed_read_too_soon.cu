// The report says: without having waited | Call cudaDeviceSynchronize()
#include <cstdio>
__global__ void fill(int *a) { a[threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    fill<<<1, 32>>>(a);
    printf("%d\n", a[3]); // BUG
}
