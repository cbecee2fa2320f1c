// The report says: cuMemAlloc returned CUDA_ERROR_INVALID_CONTEXT
#include <cstdio>
#include <cuda.h>
int main() {
    CUdeviceptr memory;
    cuInit(0);
    cuMemAlloc(&memory, 64); // BUG
}
