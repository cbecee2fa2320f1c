// The report says: race in shared memory | each step
#include <cstdio>
__global__ void sum(int *a) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = a[t];
    __syncthreads();
    for (int step = 64; step; step /= 2)
        if (t < step) s[t] += s[t + step]; // BUG
    if (t == 0) a[0] = s[0];
}
int main() {
    int *a;
    cudaMallocManaged(&a, 256 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = i;
    sum<<<1, 128>>>(a);
    cudaDeviceSynchronize();
}
