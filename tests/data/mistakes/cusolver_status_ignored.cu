// The report says: cusolverDnSgetrf_bufferSize returned CUSOLVER_STATUS_INVALID_VALUE
#include <cstdio>
#include <cusolverDn.h>
int main() {
    float *a;
    cudaMalloc(&a, 256 * sizeof(float));
    cusolverDnHandle_t handle;
    int size;
    cusolverDnCreate(&handle);
    cusolverDnSgetrf_bufferSize(handle, 8, 8, a, 2, &size); // BUG
}
