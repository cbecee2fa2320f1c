// The report says: without having waited
#include <cstdio>
__global__ void fill(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 7; }
int main() {
    int *a;
    cudaMallocManaged(&a, 65536 * sizeof(int));
    FILE *file = tmpfile();
    fill<<<256, 256>>>(a);
    printf("%zu\n", fwrite(a, sizeof(int), 65536, file)); // BUG
}
