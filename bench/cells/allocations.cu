// Has as many guards as a run can, and prints the milliseconds that its kernel takes.
#include <cstdio>

__global__ void add(const float *a, const float *b, float *c)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}

int main()
{
    const int n = 1 << 24, launches = 20;
    float *large[3], *small[97], milliseconds;
    cudaEvent_t start, stop;

    for (float *&each : large) {
        cudaMalloc(&each, n * sizeof(float));
        cudaMemset(each, 0, n * sizeof(float));
    }
    for (float *&each : small)
        cudaMalloc(&each, 4096);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (int i = -1; i < launches; i++) {
        if (i == 0)
            cudaEventRecord(start);
        add<<<n / 256, 256>>>(large[0], large[1], large[2]);
    }
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%f\n", milliseconds / launches);
    for (float *each : small)
        cudaFree(each);
}
