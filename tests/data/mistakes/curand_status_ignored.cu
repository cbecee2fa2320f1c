// The report says: curandGenerateNormal returned CURAND_STATUS_LENGTH_NOT_MULTIPLE | pairs
#include <cstdio>
#include <curand.h>
int main() {
    float *a;
    cudaMalloc(&a, 256 * sizeof(float));
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateNormal(generator, a, 255, 0, 1); // BUG
}
