// libcu++: the standard library in kernels, atomics, barriers, semaphores and pipelines.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/mdspan>
#include <cuda/std/numeric>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/stream_ref>
#include <cuda_fp16.h>
#include <cstdio>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
namespace cs = cuda::std;
using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;
const int THREADS = 64, TILES = 5, N = THREADS * TILES;

__global__ void standard(cs::span<const int> values) {
    cs::array<int, 3> three = {values[1], values[2], values[3]};
    cs::mdspan grid(values.data(), TILES, THREADS);
    cs::complex<float> z(3, 4);
    cs::optional<int> none;
    auto [first, second] = cs::make_tuple(cs::accumulate(three.begin(), three.end(), 1, cs::multiplies<>()), grid(2, 5));
    auto start = cs::chrono::high_resolution_clock::now();
    printf("%d %d |z| %.3f z^2 %g root %.3f %d %d %d half %g %d\n", first, second, cs::abs(z), (z * z).real(), cs::sqrt(z).real(),
           none.value_or(7), cuda::ceil_div(values[3], 4), cs::bit_width((unsigned)second) + cs::popcount((unsigned)second),
           (float)cs::numeric_limits<__half>::max(), cs::chrono::high_resolution_clock::now() >= start);
}

struct Totals {
    cuda::atomic<int, cuda::thread_scope_device> visits;
    cuda::atomic<float> sum;
    cuda::atomic<unsigned char, cuda::thread_scope_device> small;
    long long largest;
    int message, answer, guarded;
    cs::atomic<bool> is_sent;
};
__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

__global__ void atomics(Totals *t) {
    __shared__ int in_block;
    if (threadIdx.x == 0) in_block = 0;
    __syncthreads();
    int ticket = cuda::atomic_ref<int, cuda::thread_scope_block>(in_block)++;
    t->visits.fetch_add(ticket, cs::memory_order_relaxed);
    t->sum += 0.5f;
    t->small.fetch_add(3);
    cuda::atomic_ref<long long, cuda::thread_scope_device>(t->largest).fetch_max(1LL << threadIdx.x % 50);
    if (threadIdx.x == 5) {
        lock.acquire();
        t->guarded += blockIdx.x + 1;
        lock.release();
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        t->is_sent.wait(false, cs::memory_order_acquire);
        t->answer = t->message + 1;
    } else if (blockIdx.x == 3 && threadIdx.x == 40) {
        t->message = 41;
        t->is_sent.store(true, cs::memory_order_release);
        t->is_sent.notify_all();
    }
}

__global__ void barriers(const int *in, int *out) {
    __shared__ alignas(16) int tile[THREADS];
    __shared__ BlockBarrier full, empty;
    using Latch = cuda::latch<cuda::thread_scope_block>;
    __shared__ alignas(Latch) char room[sizeof(Latch)];
    Latch &done = *(Latch *)room;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) {
        init(&full, THREADS);
        init(&empty, THREADS);
        new (room) Latch(THREADS);
    }
    block.sync();
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        if (i % 2)
            cuda::memcpy_async(block, tile, in + i * THREADS, cuda::aligned_size_t<16>(sizeof tile), full);
        else
            cuda::memcpy_async(tile + threadIdx.x, in + i * THREADS + threadIdx.x, sizeof(int), full);
        full.arrive_and_wait();
        sum += tile[THREADS - 1 - threadIdx.x];
        auto token = empty.arrive();
        sum *= 2;
        empty.wait(cs::move(token));
    }
    tile[threadIdx.x] = sum;
    done.arrive_and_wait();
    out[threadIdx.x] = tile[threadIdx.x ^ 33];
}

// The first warp fetches, and the second adds up.
__global__ void stages(const int *in, int *out) {
    __shared__ alignas(16) int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cg::this_thread_block();
    bool produces = threadIdx.x < 32;
    auto line = cuda::make_pipeline(block, &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    int lane = threadIdx.x % 32, sum = 0;
    for (int i = 0; i < TILES; i++) {
        if (produces) {
            line.producer_acquire();
            cuda::memcpy_async(&tiles[i % 2][2 * lane], in + i * THREADS + 2 * lane, cuda::aligned_size_t<8>(8), line);
            line.producer_commit();
        } else {
            line.consumer_wait();
            sum = 3 * sum + tiles[i % 2][THREADS - 1 - lane];
            line.consumer_release();
        }
    }
    out[threadIdx.x] = sum;
}

__global__ void own_pipeline(const int *in, int *out) {
    __shared__ int tiles[TILES][THREADS];
    auto line = cuda::make_pipeline();
    for (int i = 0; i < 2; i++) {
        line.producer_acquire();
        cuda::memcpy_async(&tiles[i][threadIdx.x], in + i * THREADS + threadIdx.x, cuda::aligned_size_t<4>(4), line);
        line.producer_commit();
    }
    cuda::pipeline_consumer_wait_prior<1>(line);
    int first = tiles[0][threadIdx.x];
    cuda::pipeline_consumer_wait_prior<0>(line);
    __syncthreads();
    out[threadIdx.x] = first + tiles[1][THREADS - 1 - threadIdx.x] * 2;
}

int main() {
    int *in, *out;
    Totals *totals;
    cudaStream_t handle;
    cudaStreamCreate(&handle);
    cuda::stream_ref stream(handle);
    cudaMallocManaged(&in, N * sizeof(int));
    cudaMallocManaged(&out, THREADS * sizeof(int));
    cudaMallocManaged(&totals, sizeof *totals);
    for (int i = 0; i < N; i++) in[i] = 3 * i;
    new (totals) Totals{};

    standard<<<1, 1>>>({in, N});
    atomics<<<4, THREADS>>>(totals);
    cudaDeviceSynchronize();
    printf("visits %d sum %g small %d largest %lld guarded %d answer %d\n", totals->visits.load(), totals->sum.load(),
           totals->small.load(), totals->largest, totals->guarded, totals->answer);
    for (auto kernel : {barriers, stages, own_pipeline}) {
        kernel<<<1, THREADS, 0, stream.get()>>>(in, out);
        cudaStreamSynchronize(stream.get());
        printf("%d %d %d priority %d\n", out[1], out[32], out[THREADS - 1], stream.priority());
    }
}
