// Correct: each filter has a thread for every element that it can compute, and no more.
#include <cstdio>
#include <vector>

__global__ void interior(float *out, int n)
{
    int x = blockIdx.x * 16 + threadIdx.x + 1, y = blockIdx.y * 16 + threadIdx.y + 1;
    out[y * n + x] = 1;
}

__global__ void valid(float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - 4)
        out[i] = 2;
}

__global__ void padded(float *out, int width, int height, int pitch)
{
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < width && y < height)
        out[y * pitch + x] = 3;
}

template <class Launch> std::vector<float> result_of(size_t count, Launch launch)
{
    std::vector<float> host(count);
    float *out;
    cudaMalloc(&out, count * sizeof(float));
    launch(out);
    cudaMemcpy(host.data(), out, count * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(out);
    return host;
}

int main()
{
    dim3 tile(16, 16);
    float sum = result_of(130 * 130, [&](float *out) { interior<<<dim3(8, 8), tile>>>(out, 130); })[131];
    sum += result_of(1028, [&](float *out) { valid<<<4, 256>>>(out, 1028); })[1023];
    sum += result_of(70 * 32, [&](float *out) { padded<<<dim3(4, 2), tile>>>(out, 60, 32, 70); })[59];
    puts(sum == 6 ? "ok" : "wrong");
}
