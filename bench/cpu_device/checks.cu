// Runs the workload that argv[1] names, and prints that, its milliseconds and the peak of memory in KiB.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <sys/resource.h>
#include <vector>

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void count(const unsigned *data, unsigned *bins) {
    atomicAdd(&bins[(data[blockIdx.x * blockDim.x + threadIdx.x] + threadIdx.x) % 256], 1);
}

__global__ void sum(const float *x, float *sums) {
    __shared__ float s[256];
    s[threadIdx.x] = x[blockIdx.x * 256 + threadIdx.x];
    for (int step = 128; step; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = s[0];
}

__device__ __noinline__ void sort(float *v, int n) {
    for (int i = 1; i < n; i++)
        for (int k = i; k && v[k] <= v[k - 1]; k--) { float t = v[k]; v[k] = v[k - 1]; v[k - 1] = t; }
}

__global__ void median(const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float near[9];
    for (int k = 0; k < 9; k++) near[k] = x[i + k];
    sort(near, 9);
    y[i] = near[4];
}

template <class T = float> T *zeros(size_t count) {
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

void small_launches() {
    float *a = zeros(1024), *c;
    cudaMalloc(&c, 1024 * sizeof(float));
    for (int i = 0; i < 10000; i++) add<<<4, 256>>>(a, a, c, 1024);
}

void managed() {
    const int n = 1 << 16;
    float *a, *c;
    cudaMallocManaged(&a, n * sizeof(float));
    cudaMallocManaged(&c, n * sizeof(float));
    for (int i = 0; i < 200; i++) {
        a[i] = c[i] + 1;
        add<<<n / 256, 256>>>(a, a, c, n);
        cudaDeviceSynchronize();
    }
}

void streams() {
    const int n = 1 << 12, chunks = 64;
    float *host, *a = zeros(n * chunks);
    cudaStream_t lanes[4];
    cudaMallocHost(&host, n * chunks * sizeof(float));
    for (cudaStream_t &each : lanes) cudaStreamCreate(&each);
    for (int i = 0; i < 40 * chunks; i++) {
        int at = i % chunks * n;
        cudaMemcpyAsync(a + at, host + at, n * sizeof(float), cudaMemcpyHostToDevice, lanes[i % 4]);
        add<<<n / 256, 256, 0, lanes[i % 4]>>>(a + at, a + at, a + at, n);
        cudaMemcpyAsync(host + at, a + at, n * sizeof(float), cudaMemcpyDeviceToHost, lanes[i % 4]);
    }
}

void allocations() {
    std::vector<float> host(1 << 14);
    for (int i = 0; i < 1000; i++) {
        float *a = zeros(host.size()), *c;
        cudaMalloc(&c, host.size() * sizeof(float));
        add<<<host.size() / 256, 256>>>(a, a, c, host.size());
        cudaMemcpy(host.data(), c, host.size() * sizeof(float), cudaMemcpyDeviceToHost);
        cudaFree(a);
        cudaFree(c);
    }
}

void histogram() { count<<<1 << 14, 256>>>(zeros<unsigned>(1 << 22), zeros<unsigned>(256)); }
void reduction() { sum<<<1 << 13, 256>>>(zeros(1 << 21), zeros(1 << 13)); }
void local_arrays() { median<<<1 << 10, 256>>>(zeros((1 << 18) + 9), zeros(1 << 18)); }

int main(int, char **argv) {
#define WORKLOAD(name) {#name, name}
    struct { const char *name; void (*run)(); } workloads[] = {
        WORKLOAD(small_launches), WORKLOAD(managed),   WORKLOAD(streams),     WORKLOAD(allocations),
        WORKLOAD(histogram),      WORKLOAD(reduction), WORKLOAD(local_arrays)};
    auto start = std::chrono::steady_clock::now();
    rusage usage;

    for (auto &workload : workloads)
        if (strcmp(workload.name, argv[1]) == 0) workload.run();
    cudaDeviceSynchronize();
    getrusage(RUSAGE_SELF, &usage);
    printf("%s %f %ld\n", argv[1], std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(), usage.ru_maxrss);
}
