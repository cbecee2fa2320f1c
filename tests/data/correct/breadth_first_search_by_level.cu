// Correct: a launch writes one value only, and a reader does no harm with either old or new.
#include <cstdio>

const int side = 16, n = side * side;

__global__ void expand(int *level, int current, bool *changed)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x, x = v % side, y = v / side;
    if (level[v] != current)
        return;
    const int dx[] = {1, -1, 0, 0}, dy[] = {0, 0, 1, -1};
    for (int k = 0; k < 4; k++) {
        int nx = x + dx[k], ny = y + dy[k];
        if (nx < 0 || nx >= side || ny < 0 || ny >= side)
            continue;
        if (level[ny * side + nx] == -1) {
            level[ny * side + nx] = current + 1;
            *changed = true;
        }
    }
}

int main()
{
    int *level, host[n], bad = 0;
    bool *changed, again = true;
    cudaMalloc(&level, sizeof host);
    cudaMalloc(&changed, sizeof(bool));
    cudaMemset(level, 0xff, sizeof host);
    cudaMemset(level + 5 * side + 9, 0, sizeof(int));
    for (int current = 0; again && current < n; current++) {
        cudaMemset(changed, 0, sizeof(bool));
        expand<<<n / 32, 32>>>(level, current, changed);
        cudaMemcpy(&again, changed, sizeof again, cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(host, level, sizeof host, cudaMemcpyDeviceToHost);
    for (int v = 0; v < n; v++)
        bad += host[v] != abs(v % side - 9) + abs(v / side - 5);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
