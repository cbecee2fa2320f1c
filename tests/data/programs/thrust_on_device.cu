// Thrust as current courses use it: functors that run as device code, with libcu++'s types.
#include <cuda/std/mdspan>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/universal_vector.h>
#include <nvtx3/nvtx3.hpp>
#include <cstdio>

__constant__ int factor;

struct Where {
    __host__ __device__ int operator()(int x) const {
#ifdef __CUDA_ARCH__
        return factor * x + (blockDim.x > 0);
#else
        return -x;
#endif
    }
};

using Grid = cuda::std::mdspan<const float, cuda::std::dextents<int, 2>>;

struct Smooth {
    Grid grid;
    __host__ __device__ float operator()(int id) const {
        int row = id / grid.extent(1), column = id % grid.extent(1);
        if (row == 0 || column == 0 || row == grid.extent(0) - 1 || column == grid.extent(1) - 1)
            return grid(row, column);
        return (grid(row - 1, column) + grid(row + 1, column) + grid(row, column - 1) + grid(row, column + 1)) / 4;
    }
};

struct Change {
    __host__ __device__ float operator()(thrust::tuple<float, float> pair) const {
        return fabsf(thrust::get<0>(pair) - thrust::get<1>(pair));
    }
};

struct RowOf {
    int width;
    __host__ __device__ int operator()(int id) const { return id / width; }
};

struct Mean {
    int width;
    __host__ __device__ float operator()(float sum) const { return sum / width; }
};

// The places show whether equal keys, such as the two zeros, kept their order.
template <class Key, class Order> void sort(std::initializer_list<Key> list, Order order) {
    thrust::universal_vector<Key> keys(list);
    thrust::universal_vector<short> places({0, 1, 2, 3, 4, 5, 6});
    thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), places.begin(), order);
    cudaDeviceSynchronize();
    for (size_t i = 0; i < keys.size(); i++) printf("%g@%d ", (double)keys[i], places[i]);
    printf("\n");
}

int main() {
    nvtx3::scoped_range range{"all"};
    int ten = 10;
    cudaMemcpyToSymbol(factor, &ten, sizeof ten);
    thrust::device_vector<int> v(3);
    thrust::tabulate(v.begin(), v.end(), Where());
    int on_host[3];
    thrust::tabulate(thrust::host, on_host, on_host + 3, Where());
    printf("device %d %d host %d %d\n", (int)v[1], (int)v[2], on_host[1], on_host[2]);

    const int height = 48, width = 64;
    thrust::universal_vector<float> now(height * width, 16), next(height * width), means(height);
    thrust::fill(now.begin(), now.begin() + width, 80.f);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    for (int step = 0; step < 3; step++) {
        Smooth smooth{Grid(thrust::raw_pointer_cast(now.data()), height, width)};
        thrust::tabulate(thrust::cuda::par.on(stream), next.begin(), next.end(), smooth);
        auto changes = thrust::make_transform_iterator(thrust::make_zip_iterator(now.begin(), next.begin()), Change());
        printf("step %d changed by %g\n", step, thrust::reduce(thrust::device, changes, changes + now.size(), 0.f, cuda::maximum<float>()));
        now.swap(next);
    }
    auto rows = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowOf{width});
    thrust::reduce_by_key(thrust::device, rows, rows + now.size(), now.begin(), thrust::make_discard_iterator(),
                          thrust::make_transform_output_iterator(means.begin(), Mean{width}));
    printf("means %g %g %g %g\n", means[0], means[1], means[2], means[height - 1]);

    sort({2.5f, 0.f, -INFINITY, -0.f, -1e-40f, 0.f, -7.f}, cuda::std::less<float>());
    sort({-0., 1e300, 0., -2., 3., -0., -2.5}, cuda::std::greater<double>());
    sort<signed char>({5, -128, 127, 0, -1, 5, 1}, cuda::std::less<signed char>());

    try {
        thrust::device_vector<char> too_much(1ULL << 50);
    } catch (const thrust::system_error &) {
        printf("system error\n");
    } catch (const std::bad_alloc &) {
        printf("out of memory\n");
    }
}
