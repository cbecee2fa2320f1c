// Correct: the program tests the status of each refused call, and tries again with valid arguments.
#include <cstdio>
#include <cublas_v2.h>
#include <curand.h>

static bool refused(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_INVALID_VALUE;
}

int main()
{
    const int n = 7;
    float *dev, host[n] = {1, -2, 3, -4, 5, -6, 7}, sum = 0;
    int bad = 0;
    cudaMalloc(&dev, (n + 1) * sizeof(float));
    cublasHandle_t blas;
    if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS)
        return 1;
    bad += !refused(cublasSetVector(n, sizeof(float), host, 0, dev, 1));
    cublasStatus_t status = cublasSetMatrix(-1, 1, sizeof(float), host, n, dev, n);
    if (status == CUBLAS_STATUS_SUCCESS)
        bad++;
    else
        status = cublasSetMatrix(n, 1, sizeof(float), host, n, dev, n);
    bad += status != CUBLAS_STATUS_SUCCESS;
    bad += cublasSasum(blas, n, dev, 1, &sum) != CUBLAS_STATUS_SUCCESS || sum != 28;
    cublasDestroy(blas);

    curandGenerator_t generator;
    if (curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT))
        return 1;
    switch (curandGenerateNormal(generator, dev, n, 100, 1)) {
    case CURAND_STATUS_LENGTH_NOT_MULTIPLE:
        bad += curandGenerateNormal(generator, dev, n + 1, 100, 1) != CURAND_STATUS_SUCCESS;
        break;
    default:
        bad++;
    }
    cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
    for (float x : host)
        bad += !(x > 90 && x < 110);
    curandDestroyGenerator(generator);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
