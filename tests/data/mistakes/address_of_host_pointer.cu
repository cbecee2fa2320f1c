// The report says: variable h | without the &
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 100 * sizeof(int));
    cudaMemset(a, 0, 400);
    int *h = new int[100];
    cudaMemcpy(a, &h, 400, cudaMemcpyHostToDevice); // BUG
}
