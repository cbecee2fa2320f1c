// The exact bits of texture samples: every address, filter and read mode, in every dimension and format.
#include <cstdio>
#include <cuda_fp16.h>
const int W = 7, H = 5, D = 3, SAMPLES = 512;
enum Shape { LINE, PLANE, VOLUME, LINES, PLANES, GATHER };
const char *SHAPES[] = {"1D", "2D", "3D", "1D layered", "2D layered", "gather"};

__host__ __device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du + 1;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// From 1.5 sizes before the texture to 1.5 after it; every fourth lies on a texel's edge or centre.
__device__ float coordinate(int axis, int size, bool normalized) {
    float at = ((int)(scramble(3 * threadIdx.x + axis) >> 12) - 393216) * size / 262144.0f;
    if (threadIdx.x % 4 == 0) at = rintf(2 * at) / 2;
    return normalized ? at / size : at;
}

template <class Texel> __global__ void sample(cudaTextureObject_t texture, Shape shape, bool normalized, unsigned *hash) {
    float x = coordinate(0, W, normalized), y = coordinate(1, H, normalized), z = coordinate(2, D, normalized);
    int layer = threadIdx.x % (D + 1);
    Texel t = shape == LINE ? tex1D<Texel>(texture, x) : shape == PLANE ? tex2D<Texel>(texture, x, y) : shape == VOLUME ? tex3D<Texel>(texture, x, y, z)
            : shape == LINES ? tex1DLayered<Texel>(texture, x, layer) : shape == PLANES ? tex2DLayered<Texel>(texture, x, y, layer)
            : tex2Dgather<Texel>(texture, x, y, 2);
    unsigned words[4];
    memcpy(words, &t, sizeof t);
    for (int i = 0; i < 4; i++) atomicAdd(hash, scramble((words[i] << 1 ? words[i] : 0) + scramble(4 * threadIdx.x + i)));
}

static void show(const char *name, Shape shape, int bits, cudaChannelFormatKind kind, cudaTextureReadMode read, bool canFilter) {
    unsigned char bytes[W * H * D * 16];
    for (int i = 0; i < W * H * D * 4; i++) {
        unsigned word = scramble(i + 77);
        float real = (int)word / 1e9f;
        half narrow = real;
        memcpy(bytes + i * bits / 8, kind != cudaChannelFormatKindFloat ? (void *)&word : bits == 32 ? (void *)&real : (void *)&narrow, bits / 8);
    }
    bool flat = shape == LINE || shape == LINES, layered = shape == LINES || shape == PLANES, deep = layered || shape == VOLUME;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, bits, bits, bits, kind);
    cudaMemcpy3DParms copy = {};
    cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(W, flat ? 0 : H, deep ? D : 0), layered ? cudaArrayLayered : shape == GATHER ? cudaArrayTextureGather : 0);
    copy.extent = make_cudaExtent(W, flat ? 1 : H, deep ? D : 1);
    copy.srcPtr = make_cudaPitchedPtr(bytes, W * bits / 2, W, copy.extent.height);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = copy.dstArray;
    unsigned *hash;
    cudaMallocManaged(&hash, sizeof *hash);
    for (int filter = 0; filter <= canFilter; filter++) {
        printf("%-10s %-7s %-6s", SHAPES[shape], name, filter ? "linear" : "point");
        for (int mode = 0; mode < 4; mode++) {
            *hash = 0;
            for (int normalized = 0; normalized < 2; normalized++) {
                cudaTextureDesc sampling = {};
                for (int axis = 0; axis < 3; axis++) sampling.addressMode[axis] = (cudaTextureAddressMode)((mode + (axis == 2)) % 4);
                for (int i = 0; i < 4 && (read || kind == cudaChannelFormatKindFloat); i++) sampling.borderColor[i] = 0.41f * i - 0.17f;
                sampling.filterMode = (cudaTextureFilterMode)filter;
                sampling.readMode = read;
                sampling.normalizedCoords = normalized;
                cudaTextureObject_t texture;
                cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
                if (read || kind == cudaChannelFormatKindFloat) sample<float4><<<1, SAMPLES>>>(texture, shape, normalized, hash);
                else sample<int4><<<1, SAMPLES>>>(texture, shape, normalized, hash);
                cudaDeviceSynchronize();
                cudaDestroyTextureObject(texture);
            }
            printf(" %08x", *hash);
        }
        printf("\n");
    }
    cudaFree(hash);
    cudaFreeArray(copy.dstArray);
}

int main() {
    for (Shape shape : {LINE, PLANE, VOLUME, LINES, PLANES, GATHER}) {
        show("float", shape, 32, cudaChannelFormatKindFloat, cudaReadModeElementType, shape != GATHER);
        show("unorm8", shape, 8, cudaChannelFormatKindUnsigned, cudaReadModeNormalizedFloat, shape != GATHER);
    }
    show("half", PLANE, 16, cudaChannelFormatKindFloat, cudaReadModeElementType, true);
    show("unorm16", PLANE, 16, cudaChannelFormatKindUnsigned, cudaReadModeNormalizedFloat, true);
    show("snorm16", PLANE, 16, cudaChannelFormatKindSigned, cudaReadModeNormalizedFloat, true);
    show("snorm8", PLANE, 8, cudaChannelFormatKindSigned, cudaReadModeNormalizedFloat, false);
    for (int bits : {8, 16, 32}) show("int", PLANE, bits, cudaChannelFormatKindSigned, cudaReadModeElementType, false);
    return 0;
}
