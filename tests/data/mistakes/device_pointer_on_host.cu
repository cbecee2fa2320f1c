// The report says: device pointer used on the host
#include <cstdio>
int main() {
    int *a;
    cudaMalloc(&a, 256 * sizeof(int));
    printf("%d\n", a[0]); // BUG
}
