// Thrust beside kernels: raw pointers both ways, policies, functors, fancy iterators and random numbers.
#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform_reduce.h>
#include <thrust/universal_vector.h>
const int N = 1000;

__constant__ int modulus;
__device__ int odd;

__global__ void scramble(int *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) values[i] = (values[i] * values[i] + 7 * i) % modulus;
}

__global__ void sortRows(int *values, int *sums) {
    int *row = values + 10 * threadIdx.x;
    thrust::sort(thrust::seq, row, row + 10);
    sums[threadIdx.x] = thrust::reduce(thrust::device, row, row + 5);
}

struct CountOdd { __device__ void operator()(int v) const { if (v % 2) atomicAdd(&odd, modulus); } };
struct Weigh { template <class Pair> __host__ __device__ long long operator()(Pair p) const { return 1ll * thrust::get<0>(p) * thrust::get<1>(p); } };
struct Normal {
    __host__ __device__ float operator()(int i) const {
        thrust::default_random_engine engine(5);
        engine.discard(1000 * i);
        return thrust::normal_distribution<float>(1, 2)(engine);
    }
};

int main() {
    int prime = 37, total, *raw;
    cudaMemcpyToSymbol(modulus, &prime, sizeof prime);
    thrust::device_vector<int> keys(N), groups(N), counts(N);
    thrust::sequence(keys.begin(), keys.end());
    scramble<<<4, 256>>>(thrust::raw_pointer_cast(keys.data()));
    thrust::for_each(keys.begin(), keys.end(), CountOdd());
    cudaMemcpyFromSymbol(&total, odd, sizeof total);
    printf("odd %d, largest at %d\n", total / prime, (int)(thrust::max_element(keys.begin(), keys.end()) - keys.begin()));

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&raw, N * sizeof(int));
    thrust::sequence(thrust::cuda::par.on(stream), raw, raw + N, 5);
    thrust::device_ptr<int> values(raw);
    thrust::stable_sort_by_key(keys.begin(), keys.end(), values);
    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(values, thrust::counting_iterator<int>(0)));
    printf("weighted %lld\n", thrust::transform_reduce(pairs, pairs + N, Weigh(), 0ll, thrust::plus<long long>()));
    int distinct = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::constant_iterator<int>(1), groups.begin(), counts.begin()).first - groups.begin();
    printf("%d distinct, %d of key %d, 20 begins at %d\n", distinct, (int)counts[1], (int)groups[1],
           (int)(thrust::lower_bound(keys.begin(), keys.end(), 20) - keys.begin()));

    thrust::device_ptr<int> block = thrust::device_malloc<int>(N);
    thrust::copy(values, values + N, block);
    scramble<<<4, 256>>>(block.get());
    thrust::universal_vector<int> sums(100);
    sortRows<<<1, 100>>>(block.get(), thrust::raw_pointer_cast(sums.data()));
    cudaDeviceSynchronize();
    cudaMemcpy(&total, block.get() + 9, sizeof total, cudaMemcpyDeviceToHost);
    printf("rows %d %d %d, product %d\n", sums[0], sums[99], total, thrust::inner_product(thrust::device, raw, raw + N, block.get(), 0));
    thrust::device_free(block);

    thrust::constant_iterator<float> tenth(0.1f);
    printf("a long sum of floats %.4g\n", thrust::reduce(thrust::device, tenth, tenth + 5000000));
    thrust::device_vector<float> normal(4);
    thrust::transform(thrust::counting_iterator<int>(1), thrust::counting_iterator<int>(5), normal.begin(), Normal());
    for (float value : thrust::host_vector<float>(normal)) printf("%.3f\n", value);
    cudaFree(raw);
    cudaStreamDestroy(stream);
    return 0;
}
