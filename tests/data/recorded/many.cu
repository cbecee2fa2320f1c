#include <stdio.h>
__device__ __noinline__ void store(int *p, int i) { p[i] = i; }
template <class T> __global__ void before(T *p) { p[(int)threadIdx.x - 4] = 1; }
__global__ void freed(int *p) { p[1] = p[threadIdx.x]; }
__global__ void misaligned(char *p) { *(int *)(p + 1) = 1; }
__global__ void nested(int *p) { store(p, 64 + blockIdx.x * blockDim.x + threadIdx.x); }
__global__ void null(int *p) { atomicAdd(p, 1); }
__global__ void local(int *p, int i) { int a[8]; for (int j = 0; j < 8; j++) a[p[j] & 7] = j; p[0] = a[i]; }
__global__ void twice() { void *p = malloc(8); free(p); free(p); }
int main() {
    int *a, *b;
    cudaMalloc(&a, 256); cudaMalloc(&b, 256); cudaFree(b);
    before<<<1, 32>>>(a); cudaDeviceSynchronize();
    freed<<<1, 2>>>(b); cudaDeviceSynchronize();
    misaligned<<<1, 1>>>((char *)a); cudaDeviceSynchronize();
    nested<<<2, 2>>>(a); cudaDeviceSynchronize();
    null<<<1, 1>>>(0); cudaDeviceSynchronize();
    local<<<1, 1>>>(a, 100000); cudaDeviceSynchronize();
    twice<<<1, 1>>>();
    printf("end %d\n", cudaDeviceSynchronize());
}
