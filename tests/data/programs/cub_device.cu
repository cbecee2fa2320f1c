// CUB's device-wide algorithms, on enough items for blocks to pass results to one another.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <cstdio>
#include <vector>

const int N = 30011;
int *in, *out, *count;

struct IsOdd {
    __device__ bool operator()(int x) const { return x & 1; }
};
struct Mix {
    __device__ int operator()(int a, int b) const { return 3 * a - b; }
};

void show(const char *name, int size) {
    std::vector<int> host(size);
    cudaMemcpy(host.data(), out, size * sizeof(int), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (int x : host) hash = hash * 33 + x;
    printf("%s: %d items, %d to %d, hash %u, status %d\n", name, size, host.front(), host.back(), hash, cudaGetLastError());
}

#define RUN(algorithm, ...)                              \
    {                                                    \
        void *scratch = nullptr;                         \
        size_t bytes = 0;                                \
        cub::algorithm(scratch, bytes, __VA_ARGS__);     \
        cudaMalloc(&scratch, bytes);                     \
        cub::algorithm(scratch, bytes, __VA_ARGS__);     \
        cudaFree(scratch);                               \
    }

int main() {
    std::vector<int> host(N);
    for (int i = 0; i < N; i++) host[i] = i * 7717 % 10007 - 4000;
    cudaMalloc(&in, N * sizeof(int));
    cudaMalloc(&out, N * sizeof(int));
    cudaMallocManaged(&count, sizeof(int));
    cudaMemcpy(in, host.data(), N * sizeof(int), cudaMemcpyHostToDevice);

    RUN(DeviceReduce::Sum, in, out, N);
    show("sum", 1);
    RUN(DeviceScan::ExclusiveSum, in, out, N);
    show("scan", N);
    RUN(DeviceSelect::If, in, out, count, N, IsOdd());
    cudaDeviceSynchronize();
    show("select", *count);
    RUN(DeviceHistogram::HistogramEven, in, out, 11, -4000, 6000, N);
    show("histogram", 10);
    RUN(DeviceRadixSort::SortKeys, in, out, N);
    show("sort", N);
    cub::DeviceTransform::Transform(cuda::std::make_tuple(in, in + 1), out, N - 1, Mix());
    show("transform", N - 1);
}
