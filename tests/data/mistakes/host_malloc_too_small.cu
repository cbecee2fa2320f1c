// The report says: overruns a buffer of the host | 100 bytes that malloc | malloc takes bytes
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 100 * sizeof(int));
    cudaMemset(a, 0, 400);
    int *h = (int *)malloc(100);
    cudaMemcpy(h, a, 400, cudaMemcpyDeviceToHost); // BUG
    printf("%d\n", h[0]);
}
