// Correct: tiles at the edge hold unwritten elements, and only threads that store nothing use them.
#include <cstdio>

const int N = 45, K = 32, TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;

    for (int start = 0; start < K; start += TILE) {
        if (row < N)
            left[y][x] = a[row * K + start + x];
        if (column < N)
            right[y][x] = b[(start + y) * N + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < N && column < N)
        c[row * N + column] = sum;
}

// The sums of the unwritten elements from 200 on never flow down.
__global__ void scan(float *data, int n)
{
    __shared__ float s[256];
    int t = threadIdx.x;

    if (t < n)
        s[t] = data[t];
    for (int d = 1; d <= 128; d *= 2) {
        __syncthreads();
        if ((t + 1) * 2 * d <= 256)
            s[(t + 1) * 2 * d - 1] += s[(t + 1) * 2 * d - 1 - d];
    }
    for (int d = 64; d; d /= 2) {
        __syncthreads();
        if ((t + 1) * 2 * d + d <= 256)
            s[(t + 1) * 2 * d - 1 + d] += s[(t + 1) * 2 * d - 1];
    }
    __syncthreads();
    if (t < n)
        data[t] = s[t];
}

int main()
{
    float *a, *c;
    cudaMallocManaged(&a, N * K * sizeof(float));
    cudaMallocManaged(&c, N * N * sizeof(float));
    for (int i = 0; i < N * K; i++)
        a[i] = 1;
    multiply<<<dim3(3, 3), dim3(TILE, TILE)>>>(a, a, c);
    scan<<<1, 256>>>(a, 200);
    cudaDeviceSynchronize();
    puts(c[N * N - 1] == K && a[199] == 200 ? "ok" : "wrong");
}
