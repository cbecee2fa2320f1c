// Kernels in the style of courses and books: halos, transposes, histograms, searches and classes.
#include <cstdio>
#include <vector>
#include <nvtx3/nvToolsExt.h>
const int W = 50, H = 37, R = 2, TILE = 16;
__constant__ int mask[2 * R + 1][2 * R + 1];

__global__ void convolve(const unsigned char *__restrict__ in, int *out) {
    __shared__ unsigned char tile[TILE + 2 * R][TILE + 2 * R];
    int x = blockIdx.x * TILE + threadIdx.x - R, y = blockIdx.y * TILE + threadIdx.y - R;
    tile[threadIdx.y][threadIdx.x] = x >= 0 && x < W && y >= 0 && y < H ? __ldg(&in[y * W + x]) : 0;
    __syncthreads();
    if (threadIdx.x < R || threadIdx.x >= TILE + R || threadIdx.y < R || threadIdx.y >= TILE + R || x >= W || y >= H) return;
    int sum = 0;
#pragma unroll
    for (int j = -R; j <= R; j++)
        for (int i = -R; i <= R; i++) sum += mask[j + R][i + R] * tile[threadIdx.y + j][threadIdx.x + i];
    out[y * W + x] = sum;
}
__global__ void transpose(const int *in, int *out) {
    __shared__ int tile[32][33];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) if (x < W && y + j < H) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * W + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) if (x < H && y + j < W) out[(y + j) * H + x] = tile[threadIdx.x][threadIdx.y + j];
}
__global__ void doubleBufferedScan(int *v) {
    extern __shared__ int buffers[];
    int t = threadIdx.x, n = blockDim.x, from = 0;
    buffers[t] = v[t];
    for (int d = 1; d < n; d *= 2, from = n - from) {
        __syncthreads();
        buffers[n - from + t] = buffers[from + t] + (t >= d ? buffers[from + t - d] : 0);
    }
    v[t] = buffers[from + t];
}
__global__ void compact(const int *in, int n, int *kept, int *count) {
    __shared__ int base, found;
    int i = blockIdx.x * blockDim.x + threadIdx.x, slot = -1;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    if (i < n && in[i] % 3 == 0) slot = atomicAdd(&found, 1);
    __syncthreads();
    if (threadIdx.x == 0) base = atomicAdd(count, found);
    __syncthreads();
    if (slot >= 0) kept[base + slot] = in[i];
}
__global__ void softmaxRows(const int *in, float *out) {
    __shared__ float perWarp[2], total;
    float v = threadIdx.x < W ? expf(in[blockIdx.x * W + threadIdx.x] / 4096.0f) : 0, sum = v;
    for (int d = warpSize / 2; d; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (threadIdx.x % warpSize == 0) perWarp[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x == 0) total = perWarp[0] + perWarp[1];
    __syncthreads();
    if (threadIdx.x < W) out[blockIdx.x * W + threadIdx.x] = v / total;
}
struct Body { float4 at; float3 speed; char kind; };
__device__ float3 pull(float4 a, float4 b, float3 so_far) {
    float dx = b.x - a.x, dy = b.y - a.y, r = dx * dx + dy * dy + 0.1f;
    return make_float3(so_far.x + dx * b.w / r, so_far.y + dy * b.w / r, 0);
}
__global__ void place(Body *bodies) { int i = blockIdx.x * 32 + threadIdx.x; bodies[i] = {make_float4(i % 9 * 0.3f, i / 9 * 0.7f, 0, 1 + i % 3), {}, 'b'}; }
__global__ void attract(Body *bodies, int n) {
    __shared__ float4 tile[32];
    Body *mine = &bodies[blockIdx.x * 32 + threadIdx.x];
    float3 sum = mine->speed;
    for (int start = 0; start < n; start += 32) {
        tile[threadIdx.x] = bodies[start + threadIdx.x].at;
        __syncthreads();
        for (float4 other : tile) sum = pull(mine->at, other, sum);
        __syncthreads();
    }
    mine->speed = sum;
}

template <class T> std::vector<T> fetch(const T *from, int n) {
    std::vector<T> to(n);
    cudaMemcpy(to.data(), from, n * sizeof(T), cudaMemcpyDeviceToHost);
    return to;
}
static unsigned hash(const std::vector<int> &v) { unsigned h = 0; for (int x : v) h = h * 31 + x; return h; }

int main() {
    unsigned char image[W * H], *in;
    int weights[25], *a, *b, *count;
    float *soft;
    Body *bodies;
    for (int i = 0; i < W * H; i++) image[i] = i * i % 251;
    for (int i = 0; i < 25; i++) weights[i] = i % 4 - 1;
    cudaMalloc(&in, sizeof image); cudaMalloc(&a, 4 * W * H); cudaMalloc(&b, 4 * W * H);
    cudaMalloc(&soft, 4 * W * H); cudaMalloc(&count, 4); cudaMalloc(&bodies, 96 * sizeof(Body));
    cudaMemcpy(in, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(mask, weights, sizeof weights);
    cudaMemset(count, 0, 4);

    nvtxRangePushA("kernels");
    convolve<<<dim3(4, 3), dim3(TILE + 2 * R, TILE + 2 * R)>>>(in, a);
    transpose<<<dim3(2, 2), dim3(32, 8)>>>(a, b);
    printf("convolved %u, transposed %u\n", hash(fetch(a, W * H)), hash(fetch(b, W * H)));
    doubleBufferedScan<<<1, 1000, 8000>>>(b);
    printf("scanned %u\n", hash(fetch(b, 1000)));
    compact<<<15, 128>>>(a, W * H, b, count);
    int kept = fetch(count, 1)[0], sum = 0;
    for (int v : fetch(b, kept)) sum += v;
    printf("kept %d, summing to %d\n", kept, sum);
    softmaxRows<<<H, 64>>>(a, soft);
    printf("softmax %.5f\n", fetch(soft, W * H)[777]);
    place<<<3, 32>>>(bodies);
    attract<<<3, 32>>>(bodies, 96);
    printf("speed %.9g %.9g\n", fetch(bodies, 96)[40].speed.x, fetch(bodies, 96)[95].speed.y);
    nvtxRangePop();
    return 0;
}
