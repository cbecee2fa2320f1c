// cuRAND's three generators in kernels: seeding, skipping ahead, and every distribution.
#include <cstdio>
#include <curand_kernel.h>

template <class State> __device__ void common(State *s, unsigned long long seed) {
    const unsigned long long starts[][2] = {{0, 0}, {1, 0}, {0, 1}, {12345, 1000003}, {(1ull << 50) - 1, (1ull << 62) - 3}};
    for (auto &start : starts) {
        curand_init(seed, start[0], start[1], s);
        printf(" %08x", curand(s));
    }
    skipahead(987654321987ull, s);
    printf(" %08x", curand(s));
    skipahead_sequence(77ull, s);
    printf(" %08x\n", curand(s));
    for (int i = 0; i < 3; i++) {
        float uniform = curand_uniform(s), normal = curand_normal(s);
        double wide = curand_uniform_double(s), wideNormal = curand_normal_double(s);
        printf("  %.9g %.17g %.3f %.10f\n", uniform, wide, normal, wideNormal);
    }
    printf("  %.3f", curand_log_normal(s, 0.5f, 0.25f));
    printf(" %.10f", curand_log_normal_double(s, 0.5, 0.25));
    float2 pair = curand_normal2(s), logPair = curand_log_normal2(s, 0.5f, 0.25f);
    double2 widePair = curand_normal2_double(s), wideLogPair = curand_log_normal2_double(s, 0.5, 0.25);
    printf(" %.3f %.3f %.3f %.10f %.10f %.10f\n ", pair.x, pair.y, logPair.y, widePair.x, widePair.y, wideLogPair.x);
    for (double mean : {0.5, 4.0, 4.0, 60.0, 5000.0, 1e6}) printf(" %u", curand_poisson(s, mean));
    printf(" then %08x\n", curand(s));
}

__global__ void single(unsigned long long seed) {
    curandState xorwow;
    curandStateMRG32k3a mrg;
    curandStatePhilox4_32_10_t philox;
    common(&xorwow, seed);
    common(&mrg, seed);
    skipahead_subsequence(5ull, &mrg);
    printf("  %08x\n", curand(&mrg));
    common(&philox, seed);
    uint4 words = curand4(&philox);
    float4 uniform = curand_uniform4(&philox), normal = curand_normal4(&philox), logNormal = curand_log_normal4(&philox, 0.5f, 0.25f);
    double2 wide = curand_uniform2_double(&philox);
    printf("  %08x %08x %.9g %.9g %.3f %.3f %.3f %.17g %.17g\n", words.x, words.w, uniform.x, uniform.z, normal.x, normal.w, logNormal.z, wide.x, wide.y);
    auto wideUniform = curand_uniform4_double(&philox), wideNormal = curand_normal4_double(&philox);
    uint4 few = curand_poisson4(&philox, 7), many = curand_poisson4(&philox, 9000);
    printf("  %.17g %.10f %u %u %u %u\n", wideUniform.z, wideNormal.w, few.x, few.w, many.x, many.w);
}

template <class State> __global__ void crowd(State *states, unsigned *hash) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    curand_init(42, id, id % 7, &states[id]);
    for (int i = 0; i < 9; i++) atomicAdd(hash, curand(&states[id]) * (i + id) + __float_as_uint(curand_uniform(&states[id])));
}

template <class State> static void showCrowd() {
    State *states;
    unsigned hash = 0, *total;
    cudaMalloc(&states, 4096 * sizeof(State));
    cudaMalloc(&total, sizeof hash);
    cudaMemset(total, 0, sizeof hash);
    crowd<<<32, 128>>>(states, total);
    cudaMemcpy(&hash, total, sizeof hash, cudaMemcpyDeviceToHost);
    printf("4096 states of %zu bytes: %08x\n", sizeof(State), hash);
    cudaFree(states);
    cudaFree(total);
}

int main() {
    single<<<1, 1>>>(0);
    single<<<1, 1>>>(0x123456789abcdefull);
    cudaDeviceSynchronize();
    showCrowd<curandState>();
    showCrowd<curandStateMRG32k3a>();
    showCrowd<curandStatePhilox4_32_10_t>();
    return 0;
}
