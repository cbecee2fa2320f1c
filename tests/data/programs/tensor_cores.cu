// wmma in every shape and type: which elements a lane holds, and the exact bits of the sums.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda;
const int STRIDE = 32, SIZE = 32 * STRIDE, WARPS = 2;

template <class Value> __host__ __device__ unsigned mix(unsigned hash, Value value) {
    unsigned char bytes[sizeof value];
    memcpy(bytes, &value, sizeof value);
    for (unsigned char byte : bytes) hash = (hash ^ byte) * 16777619u;
    return hash;
}

template <class Fragment> __device__ void addLayout(const Fragment &fragment, unsigned *layout) {
    unsigned hash = threadIdx.x;
    for (int i = 0; i < fragment.num_elements; i++) hash = mix(hash, fragment.x[i]);
    atomicAdd(layout, hash);
}

// B and the result pass through shared memory, with no barrier but the warp's own calls.
template <int M, int N, int K, class Element, class In, class Out, class LayoutA, class LayoutB>
__global__ void product(const In *A, const In *B, Out *C, wmma::layout_t layoutC, unsigned *layout) {
    __shared__ __align__(32) In stagedB[WARPS][SIZE];
    __shared__ __align__(32) Out stagedC[WARPS][M * N];
    wmma::fragment<wmma::matrix_a, M, N, K, Element, LayoutA> a;
    wmma::fragment<wmma::matrix_b, M, N, K, Element, LayoutB> b;
    wmma::fragment<wmma::accumulator, M, N, K, Out> c, d;
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    for (int i = lane; i < SIZE; i += 32) stagedB[warp][i] = B[warp * SIZE + i];
    __syncwarp();
    wmma::load_matrix_sync(a, A + warp * SIZE, STRIDE);
    wmma::load_matrix_sync(b, stagedB[warp], STRIDE);
    wmma::load_matrix_sync(c, C + warp * SIZE, STRIDE, layoutC);
    wmma::mma_sync(d, a, b, c);
    wmma::mma_sync(d, a, b, d);
    addLayout(a, layout);
    addLayout(b, layout);
    addLayout(c, layout);
    wmma::store_matrix_sync(stagedC[warp], d, layoutC == wmma::mem_row_major ? N : M, layoutC);
    __syncwarp();
    for (int i = lane; i < M * N; i += 32) C[warp * SIZE + i] = stagedC[warp][i];
}

template <class Value> static Value *filled(unsigned seed) {
    Value *values;
    cudaMallocManaged(&values, WARPS * SIZE * sizeof(Value));
    for (int i = 0; i < WARPS * SIZE; i++) {
        seed = seed * 1664525 + 1013904223;
        if constexpr (std::is_integral<Value>::value) values[i] = (Value)(seed >> 20);
        else values[i] = (Value)ldexp((int)seed / 3.0, -28 - (int)(seed >> 9) % 9);
    }
    return values;
}

template <int M, int N, int K, class Element, class Out, class In = Element> static void show(const char *name) {
    In *A = filled<In>(1), *B = filled<In>(2);
    Out *C = filled<Out>(3);
    unsigned *layout = filled<unsigned>(4), hash = 0;
    if (M == N) product<M, N, K, Element, In, Out, wmma::row_major, wmma::col_major><<<1, 32 * WARPS>>>(A, B, C, wmma::mem_row_major, layout);
    else product<M, N, K, Element, In, Out, wmma::col_major, wmma::row_major><<<1, 32 * WARPS>>>(A, B, C, wmma::mem_col_major, layout);
    cudaDeviceSynchronize();
    for (int i = 0; i < WARPS * SIZE; i++) hash = mix(hash, C[i]);
    printf("%2dx%2dx%2d %-14s layout %08x sums %08x first %.9g\n", M, N, K, name, *layout, hash, (double)C[0]);
    for (void *memory : {(void *)A, (void *)B, (void *)C, (void *)layout}) cudaFree(memory);
}

template <int M, int N> static void showShape() {
    show<M, N, 16, half, float>("half to float");
    show<M, N, 16, half, half>("half");
    show<M, N, 16, nv_bfloat16, float>("bfloat16");
    show<M, N, 16, std::conditional_t<(M > N), unsigned char, signed char>, int>("bytes");
}

__global__ void extremes() {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, signed char, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, signed char, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, int> c, wrapped, saturated;
    wmma::fill_fragment(a, 100);
    wmma::fill_fragment(b, 100);
    wmma::fill_fragment(c, 2147483000);
    wmma::mma_sync(wrapped, a, b, c);
    wmma::mma_sync(saturated, a, b, c, true);
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> y;
    wmma::fragment<wmma::accumulator, 16, 16, 16, half> narrow;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> wide;
    wmma::fill_fragment(x, 300.0f);
    wmma::fill_fragment(y, -300.0f);
    wmma::fill_fragment(narrow, 0.0f);
    wmma::mma_sync(narrow, x, y, narrow);
    wmma::mma_sync(wide, x, y, narrow);
    if (threadIdx.x == 5) printf("%d %d %g %g %.9g\n", wrapped.x[3], saturated.x[3], (float)narrow.x[1], wide.x[7], wmma::__float_to_tf32(1.00048828125f));
}

int main() {
    showShape<16, 16>();
    showShape<32, 8>();
    showShape<8, 32>();
    show<16, 16, 8, wmma::precision::tf32, float, float>("tf32");
    show<8, 8, 4, double, double>("double");
    extremes<<<1, 32>>>();
    cudaDeviceSynchronize();
    return 0;
}
