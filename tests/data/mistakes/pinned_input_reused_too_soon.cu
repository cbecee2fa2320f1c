// The report says: host code wrote | may still be reading
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    int *h;
    cudaMallocHost(&h, 128);
    for (int part = 0; part < 2; part++) {
        for (int i = 0; i < 32; i++) h[i] = part; // BUG
        cudaMemcpyAsync(a + 32 * part, h, 128, cudaMemcpyHostToDevice);
    }
}
