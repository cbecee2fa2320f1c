// Times a loop of each kind of texture fetch, and prints "NAME NS_PER_FETCH SUM", the best of argv[1] runs.
// The time is the process's own on the CPU, and SUM is the same for any build that samples correctly.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

const int SIDE = 256, TEXELS = SIDE * SIDE, EDGE = 32, FETCHES = 16;
enum Shape { MEMORY, PLANE, VOLUME };

__device__ float total(float texel) { return texel; }
__device__ float total(uchar4 texel) { return texel.x + texel.y + texel.z + texel.w; }
__device__ float total(float4 texel) { return (texel.x + texel.y) + (texel.z + texel.w); }

// Each thread sums the 4 x 4 samples around its place, as a blur does.
template <class Texel, Shape shape> __global__ void blur(cudaTextureObject_t texture, float *sums) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < FETCHES; k++) {
        float dx = k % 4 - 1.3f, dy = k / 4 - 1.1f;
        if (shape == MEMORY) sum += total(tex1Dfetch<Texel>(texture, i + k));
        if (shape == PLANE) sum += total(tex2D<Texel>(texture, i % SIDE + dx, i / SIDE + dy));
        if (shape == VOLUME) sum += total(tex3D<Texel>(texture, i % EDGE + dx, i / EDGE % EDGE + dy, i / EDGE / EDGE + 0.7f));
    }
    sums[i] = sum;
}

void fill(float &texel, int i) { texel = i % 251 / 7.0f; }
void fill(uchar4 &texel, int i) { texel = make_uchar4(i, i / 3, i / 5, i / 7); }
void fill(float4 &texel, int i) { texel = make_float4(i % 251 / 7.0f, i % 13, -i, 0.5f); }

template <class Stored, Shape shape, class Texel = Stored> void measure(const char *name, cudaTextureFilterMode filter, int runs) {
    std::vector<Stored> texels(TEXELS);
    std::vector<float> sums(TEXELS);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>();
    cudaResourceDesc resource = {};
    for (int i = 0; i < TEXELS; i++) fill(texels[i], i);
    if (shape == MEMORY) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {nullptr, format, TEXELS * sizeof(Stored)};
        cudaMalloc(&resource.res.linear.devPtr, TEXELS * sizeof(Stored));
        cudaMemcpy(resource.res.linear.devPtr, texels.data(), TEXELS * sizeof(Stored), cudaMemcpyHostToDevice);
    } else {
        size_t width = shape == PLANE ? SIDE : EDGE, depth = TEXELS / width / width;
        cudaMemcpy3DParms copy = {};
        cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(width, width, shape == PLANE ? 0 : depth));
        copy.dstArray = resource.res.array.array;
        copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(Stored), width, width);
        copy.extent = make_cudaExtent(width, width, depth);
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
    }

    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    float *device;
    double best = 1e9, sum = 0;
    sampling.filterMode = filter;
    sampling.readMode = sizeof(Texel) == sizeof(Stored) ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaMalloc(&device, TEXELS * sizeof(float));
    for (int run = 0; run < runs; run++) {
        clock_t start = clock();
        blur<Texel, shape><<<TEXELS / 256, 256>>>(texture, device);
        cudaDeviceSynchronize();
        best = std::min(best, 1e9 * (clock() - start) / CLOCKS_PER_SEC);
    }
    cudaMemcpy(sums.data(), device, TEXELS * sizeof(float), cudaMemcpyDeviceToHost);
    for (float each : sums) sum += each;
    printf("%s %f %a\n", name, best / TEXELS / FETCHES, sum);
    cudaDestroyTextureObject(texture);
    cudaFree(device);
    shape == MEMORY ? cudaFree(resource.res.linear.devPtr) : cudaFreeArray(resource.res.array.array);
}

int main(int, char **argv) {
    int runs = atoi(argv[1]);
    measure<float, MEMORY>("fetch_float", cudaFilterModePoint, runs);
    measure<uchar4, MEMORY>("fetch_uchar4", cudaFilterModePoint, runs);
    measure<float4, MEMORY>("fetch_float4", cudaFilterModePoint, runs);
    measure<float, PLANE>("point_2d_float", cudaFilterModePoint, runs);
    measure<uchar4, PLANE>("point_2d_uchar4", cudaFilterModePoint, runs);
    measure<float4, PLANE>("point_2d_float4", cudaFilterModePoint, runs);
    measure<float, PLANE>("linear_2d_float", cudaFilterModeLinear, runs);
    measure<uchar4, PLANE, float4>("linear_2d_uchar4", cudaFilterModeLinear, runs);
    measure<float4, PLANE>("linear_2d_float4", cudaFilterModeLinear, runs);
    measure<float, VOLUME>("point_3d_float", cudaFilterModePoint, runs);
    measure<float, VOLUME>("linear_3d_float", cudaFilterModeLinear, runs);
}
