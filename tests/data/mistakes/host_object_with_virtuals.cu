// The report says: virtual function | with new
#include <cstdio>
struct Shape {
    __host__ __device__ virtual int sides() { return 0; }
};
struct Square : Shape {
    __host__ __device__ int sides() override { return 4; }
};
__global__ void k(Shape *shape, int *out) { *out = shape->sides(); } // BUG
int main() {
    int *out;
    cudaMallocManaged(&out, 256 * sizeof(int));
    Square square, *copy;
    cudaMalloc(&copy, sizeof square);
    cudaMemcpy(copy, &square, sizeof square, cudaMemcpyHostToDevice);
    k<<<1, 1>>>(copy, out);
    cudaDeviceSynchronize();
}
