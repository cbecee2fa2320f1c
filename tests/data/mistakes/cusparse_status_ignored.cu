// The report says: cusparseCreateDnVec returned CUSPARSE_STATUS_INVALID_VALUE
#include <cstdio>
#include <cusparse.h>
int main() {
    float *a;
    cudaMalloc(&a, 256 * sizeof(float));
    cusparseDnVecDescr_t vector;
    cusparseCreateDnVec(&vector, -1, a, CUDA_R_32F); // BUG
}
