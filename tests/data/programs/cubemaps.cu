// Cubemaps: the exact bits of samples on faces, edges and corners; surfaces; and the shapes that are refused.
#include <cmath>
#include <cstdio>
#include <initializer_list>
const int SIDE = 5, LAYERS = 2, FACE = SIDE * SIDE, TEXELS = 6 * LAYERS * FACE, SAMPLES = 1024;

__host__ __device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352du + 1;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// The first 512 directions combine odd values. The rest have one part of size 4, whose reciprocal is exact on any device.
__device__ float part(int axis) {
    const float odd[] = {-1, -0.0f, 0.5f, 1, INFINITY, NAN, 1e-40f, -3e38f};
    int i = threadIdx.x;
    if (i < 512) return odd[i >> 3 * axis & 7];
    return i % 3 == axis ? (i % 2 ? -4 : 4) : (int)scramble(3 * i + axis) / 536870912.0f;
}

__global__ void sample(cudaTextureObject_t texture, bool layered, unsigned *hash) {
    float4 t;
    if (layered) texCubemapLayered(&t, texture, part(0), part(1), part(2), threadIdx.x % 5 - 1);
    else t = texCubemap<float4>(texture, part(0), part(1), part(2));
    const float channels[] = {t.x, t.y, t.z, t.w};
    for (int i = 0; i < 4; i++) atomicAdd(hash, scramble(__float_as_uint(channels[i] + 0.0f) + scramble(4 * threadIdx.x + i)));
}

__global__ void paint(cudaSurfaceObject_t cube, cudaSurfaceObject_t cubes) {
    int x = threadIdx.x, y = threadIdx.y, face = threadIdx.z;
    if (face < 6) surfCubemapwrite(100 * face + 10 * y + x, cube, 4 * x, y, face);
    surfCubemapLayeredwrite(-100 * face - 10 * y - x, cubes, 4 * x, y, face);
}

__global__ void look(cudaTextureObject_t sky, cudaSurfaceObject_t cube, cudaSurfaceObject_t cubes) {
    for (int face = 0; face < 6; face++) {
        float to[] = {0.3f, -0.7f, 0.1f};
        to[face / 2] = face % 2 ? -3 : 3;
        printf("%d ", texCubemap<int>(sky, to[0], to[1], to[2]));
    }
    printf("\nties %d %d %d, as a plane %d\n", texCubemap<int>(sky, 1, 1, 0), texCubemap<int>(sky, -1, 0, 1), texCubemap<int>(sky, 1, -1, -1), tex2D<int>(sky, 1, 1));
    for (cudaSurfaceBoundaryMode mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp})
        printf("surfaces %d %d %d %d %d %d\n", surfCubemapread<int>(cube, 8, 1, 5, mode), surfCubemapread<int>(cube, 8, 1, 6, mode),
               surfCubemapread<int>(cube, 40, -1, 2, mode), surfCubemapLayeredread<int>(cubes, 8, 1, 11, mode),
               surfCubemapLayeredread<int>(cubes, 8, 1, 12, mode), surfCubemapLayeredread<int>(cubes, 8, 1, -1, mode));
}

static cudaResourceDesc cubemap(cudaChannelFormatDesc format, bool layered) {
    cudaResourceDesc resource = {};
    cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(SIDE, SIDE, layered ? 6 * LAYERS : 6),
                      cudaArrayCubemap | cudaArraySurfaceLoadStore | (layered ? cudaArrayLayered : 0));
    return resource;
}

static void show(const char *name, int bits, cudaChannelFormatKind kind, bool layered) {
    unsigned words[4 * TEXELS], *hash;
    for (int i = 0; i < 4 * TEXELS; i++) words[i] = bits == 32 ? (scramble(i) & 0x81ffffff) | 0x3e000000 : scramble(i) & 0xbfffbfff;
    if (bits == 32) words[4 * FACE] = 0x7f800000; // infinity
    cudaResourceDesc resource = cubemap(cudaCreateChannelDesc(bits, bits, bits, bits, kind), layered);
    cudaMemcpy3DParms copy = {};
    copy.dstArray = resource.res.array.array;
    copy.srcPtr = make_cudaPitchedPtr(words, SIDE * bits / 2, SIDE, SIDE);
    cudaArrayGetInfo(nullptr, &copy.extent, nullptr, copy.dstArray);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaMallocManaged(&hash, sizeof *hash);
    for (int way = 0; way < 4; way++) {
        cudaTextureDesc sampling = {};
        sampling.filterMode = (cudaTextureFilterMode)(way % 2);
        sampling.seamlessCubemap = way / 2;
        sampling.readMode = kind == cudaChannelFormatKindFloat ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
        printf("%-8s %-6s %-8s", name, way % 2 ? "linear" : "point", way / 2 ? "seamless" : "");
        for (int mode = 0; mode < 4; mode++) {
            cudaTextureObject_t texture;
            for (int axis = 0; axis < 3; axis++) sampling.addressMode[axis] = (cudaTextureAddressMode)((mode + axis) % 4);
            for (int i = 0; i < 4; i++) sampling.borderColor[i] = i < 3 ? 0.41f * i - 0.17f : 1e6f;
            sampling.normalizedCoords = mode % 2;
            cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
            *hash = 0;
            sample<<<1, SAMPLES>>>(texture, layered, hash);
            cudaDeviceSynchronize();
            cudaDestroyTextureObject(texture);
            printf(" %08x", *hash);
        }
        printf("\n");
    }
    cudaFree(hash);
    cudaFreeArray(copy.dstArray);
}

static void surfaces() {
    cudaResourceDesc one = cubemap(cudaCreateChannelDesc<int>(), false), two = cubemap(cudaCreateChannelDesc<int>(), true);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t sky;
    cudaSurfaceObject_t cube, cubes;
    cudaCreateTextureObject(&sky, &one, &sampling, nullptr);
    cudaCreateSurfaceObject(&cube, &one);
    cudaCreateSurfaceObject(&cubes, &two);
    paint<<<1, dim3(SIDE, SIDE, 6 * LAYERS)>>>(cube, cubes);
    look<<<1, 1>>>(sky, cube, cubes);
    cudaDeviceSynchronize();

    int face[2 * FACE];
    cudaMemcpy3DParms copy = {};
    copy.srcArray = two.res.array.array;
    copy.srcPos = make_cudaPos(0, 0, 11);
    copy.dstPtr = make_cudaPitchedPtr(face, SIDE * sizeof(int), SIDE, SIDE);
    copy.kind = cudaMemcpyDeviceToHost;
    for (int faces : {1, 2}) {
        copy.extent = make_cudaExtent(SIDE, SIDE, faces);
        cudaError_t status = cudaMemcpy3D(&copy);
        printf("%d from the last face: %s %d\n", faces, cudaGetErrorName(status), face[7]);
    }
}

static void limits() {
    const unsigned CUBE = cudaArrayCubemap, CUBES = CUBE | cudaArrayLayered;
    const unsigned shapes[][4] = {{4, 4, 6, CUBE},  {4, 5, 6, CUBE},  {4, 4, 12, CUBE},    {4, 4, 0, CUBE},     {0, 0, 6, CUBE},         {4, 4, 6, CUBES},
                                  {4, 4, 7, CUBES}, {4, 4, 0, CUBES}, {1, 1, 2046, CUBES}, {1, 1, 2052, CUBES}, {32769, 32769, 6, CUBE}, {4, 4, 6, CUBE | cudaArrayTextureGather}};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    for (auto &shape : shapes) {
        cudaArray_t array = nullptr;
        cudaError_t status = cudaMalloc3DArray(&array, &format, make_cudaExtent(shape[0], shape[1], shape[2]), shape[3]);
        printf("%u x %u x %u, flags %u: %s\n", shape[0], shape[1], shape[2], shape[3], cudaGetErrorName(status));
        if (status == cudaSuccess) cudaFreeArray(array);
    }
    for (cudaDeviceAttr limit : {cudaDevAttrMaxTextureCubemapWidth, cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapLayeredLayers,
                                 cudaDevAttrMaxSurfaceCubemapWidth, cudaDevAttrMaxSurfaceCubemapLayeredWidth, cudaDevAttrMaxSurfaceCubemapLayeredLayers}) {
        int value;
        cudaDeviceGetAttribute(&value, limit, 0);
        printf("limit %d\n", value);
    }
}

int main() {
    show("float", 32, cudaChannelFormatKindFloat, false);
    show("layered", 32, cudaChannelFormatKindFloat, true);
    show("half", 16, cudaChannelFormatKindFloat, false);
    show("unorm8", 8, cudaChannelFormatKindUnsigned, true);
    surfaces();
    limits();
    return 0;
}
