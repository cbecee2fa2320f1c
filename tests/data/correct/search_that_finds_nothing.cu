// Correct: the position is copied back unwritten, and used only if the flag is set.
#include <cstdio>

__global__ void search(int key, int *found, int *position)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i * 2 == key) {
        *found = 1;
        *position = i;
    }
}

int main()
{
    int *found, *position, is_found, where;
    cudaMalloc(&found, sizeof(int));
    cudaMalloc(&position, sizeof(int));
    cudaMemset(found, 0, sizeof(int));
    search<<<4, 256>>>(77, found, position);
    cudaMemcpy(&where, position, sizeof where, cudaMemcpyDeviceToHost);
    cudaMemcpy(&is_found, found, sizeof is_found, cudaMemcpyDeviceToHost);
    if (is_found)
        printf("wrong: at %d\n", where);
    else
        puts("ok");
}
