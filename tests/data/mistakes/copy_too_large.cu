// The report says: 404 bytes | only 400
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 100 * sizeof(int));
    cudaMemset(a, 0, 400);
    int h[101];
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost); // BUG
}
