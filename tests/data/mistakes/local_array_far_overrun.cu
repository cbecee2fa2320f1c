// The report says: index 4 of own
#include <cstdio>
__global__ void k(int *a, int n) {
    int own[4];
    for (int i = 0; i < n; i++) own[i] = a[i]; // BUG
    a[threadIdx.x + 128] = own[a[1]];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    k<<<1, 32>>>(a, 100);
    cudaDeviceSynchronize();
}
