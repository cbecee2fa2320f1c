// The report says: cusolverDnSgetrf returned CUSOLVER_STATUS_INVALID_VALUE
#include <cstdio>
#include <cusolverDn.h>
int main() {
    float *a;
    cudaMalloc(&a, 256 * sizeof(float));
    cusolverDnHandle_t handle;
    int *info;
    cudaMalloc(&info, sizeof(int));
    cusolverDnCreate(&handle);
    cusolverDnSgetrf(handle, 8, 8, a, 2, a + 128, nullptr, info); // BUG
}
