// The report says: race in shared memory | temporary
#include <cstdio>
__global__ void scan(int *a) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = a[t];
    __syncthreads();
    for (int step = 1; step < 128; step *= 2) {
        if (t >= step) s[t] += s[t - step]; // BUG
        __syncthreads();
    }
    a[t] = s[t];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    scan<<<1, 128>>>(a);
    cudaDeviceSynchronize();
}
