// The report says: overruns a buffer of the host | 40 bytes of the variable h
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 100 * sizeof(int));
    cudaMemset(a, 0, 400);
    int h[10] = {1};
    cudaMemcpy(a, h, 400, cudaMemcpyHostToDevice); // BUG
}
