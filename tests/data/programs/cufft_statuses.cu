// What cuFFT answers to bad requests, and the life of a handle.
#include <cstdio>
#include <cufft.h>

#define SHOW(call) printf("%s: %d\n", #call, (int)(call))

int main() {
    cufftHandle plan = 12345;
    cufftComplex *x, *y;
    size_t bytes;
    int n[] = {8, 6, 4, 2}, value;
    cudaMalloc(&x, 4096);
    cudaMalloc(&y, 4096);
    cudaMemset(x, 0, 4096);

    SHOW(cufftExecC2C(plan, x, y, CUFFT_FORWARD));
    SHOW(cufftSetStream(plan, 0));
    SHOW(cufftGetSize1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftDestroy(plan));
    SHOW(cufftDestroy(0));
    SHOW(cufftDestroy(-1));

    SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    SHOW(plan);
    SHOW(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
    SHOW(cufftPlan1d(&plan, 8, CUFFT_C2C, 0));
    SHOW(cufftPlan1d(&plan, 0, (cufftType)1, 1));
    SHOW(cufftPlan1d(NULL, 8, CUFFT_C2C, 1));
    SHOW(cufftPlan3d(&plan, 0, 8, 8, CUFFT_R2C));
    SHOW(cufftPlan3d(&plan, 1 << 20, 1 << 20, 1 << 20, CUFFT_C2C));
    SHOW(cufftPlanMany(&plan, 0, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&plan, 4, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&plan, 1, NULL, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&plan, 1, n, n, 0, 8, n, 1, 8, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
    SHOW(cufftPlanMany(&plan, 1, n, n, 2, 20, NULL, 3, 30, CUFFT_C2C, 2));
    SHOW(cufftPlanMany(&plan, 1, n, NULL, 1, 8, n, 1, 8, CUFFT_C2C, 2));
    SHOW(cufftEstimate1d(0, CUFFT_C2C, 2, &bytes));
    SHOW(cufftEstimate1d(8, CUFFT_C2C, 1, NULL));
    SHOW(cufftGetProperty(MAJOR_VERSION, NULL));
    SHOW(cufftGetProperty((libraryPropertyType)3, &value));

    SHOW(cufftCreate(&plan));
    SHOW(cufftExecC2C(plan, x, y, CUFFT_FORWARD));
    SHOW(cufftGetSize(plan, &bytes));
    SHOW(cufftMakePlan1d(plan, 0, CUFFT_C2C, 1, &bytes));
    SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
    SHOW(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &bytes));
    SHOW(cufftExecC2C(plan, x, y, 0));
    SHOW(cufftExecC2C(plan, x, y, CUFFT_INVERSE));
    SHOW(cufftDestroy(plan));
    SHOW(cufftDestroy(plan));

    SHOW(cufftPlan1d(&plan, 8, CUFFT_R2C, 1));
    SHOW(cufftExecR2C(plan, (float *)x + 1, y));
    SHOW(cufftExecC2R(plan, x, (float *)y));
    SHOW(cudaDeviceSynchronize());
}
