// The report says: uninitialized shared memory | with 0 where there is no data
#include <cstdio>
__global__ void sum(int *a, int n) {
    extern __shared__ int s[];
    int t = threadIdx.x;
    if (t < n) s[t] = a[t];
    for (int step = 64; step; step /= 2) {
        __syncthreads();
        if (t < step) s[t] += s[t + step]; // BUG
    }
    if (t == 0) a[0] = s[0];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    sum<<<1, 128, 128 * sizeof(int)>>>(a, 127);
    cudaDeviceSynchronize();
}
