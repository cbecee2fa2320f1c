// The report says: __managed__ total | kernel vote may still be writing
#include <cstdio>
__managed__ int total;
__global__ void vote() { atomicAdd(&total, 1); }
int main() {
    vote<<<4, 32>>>();
    printf("%d\n", total); // BUG
}
