// CUDA arrays, textures over linear and pitched memory, surfaces, and the requests that are refused.
#include <cstdio>
const int W = 6, H = 4, D = 3;

static void say(const char *what, cudaError_t error) {
    printf("%-34s %s\n", what, cudaGetErrorName(error));
    cudaGetLastError();
}

static cudaResourceDesc resourceOf(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

__global__ void fetchLinear(cudaTextureObject_t words, cudaTextureObject_t bytes, cudaTextureObject_t pitched) {
    for (int i : {0, 5, 23, 24, -1}) {
        int2 pair = tex1Dfetch<int2>(words, i);
        float4 colour = tex1Dfetch<float4>(bytes, i);
        int value;
        tex2D(&value, pitched, i, i / 2);
        printf("%d: %d %d | %.9g %.9g | %d\n", i, pair.x, pair.y, colour.x, colour.w, value);
    }
}

static void linearMemory() {
    int host[H][128], *device;
    for (int i = 0; i < H * 128; i++) host[i / 128][i % 128] = i * 0x01030507 - 9;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    cudaTextureObject_t words, bytes, pitched, bad;
    cudaTextureDesc sampling = {}, seen;
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {device, cudaCreateChannelDesc<int2>(), 24 * sizeof(int2)};
    cudaCreateTextureObject(&words, &resource, &sampling, nullptr);
    resource.res.linear = {device, cudaCreateChannelDesc<uchar4>(), 24 * sizeof(uchar4)};
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaCreateTextureObject(&bytes, &resource, &sampling, nullptr);
    resource.res.linear.devPtr = device + 1;
    say("misaligned memory", cudaCreateTextureObject(&bad, &resource, &sampling, nullptr));
    resource.res.linear.devPtr = nullptr;
    say("no memory", cudaCreateTextureObject(&bad, &resource, &sampling, nullptr));
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {device, cudaCreateChannelDesc<int>(), W, H, sizeof host[0]};
    say("normalised reads of int", cudaCreateTextureObject(&bad, &resource, &sampling, nullptr));
    sampling.readMode = cudaReadModeElementType;
    cudaCreateTextureObject(&pitched, &resource, &sampling, nullptr);
    sampling.filterMode = cudaFilterModeLinear;
    say("linear filtering of int", cudaCreateTextureObject(&bad, &resource, &sampling, nullptr));
    sampling.filterMode = cudaFilterModePoint;
    resource.res.pitch2D.pitchInBytes = W * sizeof(int);
    say("misaligned pitch", cudaCreateTextureObject(&bad, &resource, &sampling, nullptr));
    fetchLinear<<<1, 1>>>(words, bytes, pitched);
    cudaDeviceSynchronize();
    cudaGetTextureObjectResourceDesc(&resource, bytes);
    cudaGetTextureObjectTextureDesc(&seen, bytes);
    printf("resource %d of %zu bytes, read mode %d\n", resource.resType, resource.res.linear.sizeInBytes, seen.readMode);
    for (cudaTextureObject_t texture : {words, bytes, pitched}) cudaDestroyTextureObject(texture);
    say("destroying texture 0", cudaDestroyTextureObject(0));
    cudaFree(device);
}

__global__ void paint(cudaSurfaceObject_t line, cudaSurfaceObject_t plane, cudaSurfaceObject_t volume, cudaSurfaceObject_t layers) {
    int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    if (y + z == 0) surf1Dwrite(make_short2(x, -x), line, x * 4);
    if (z == 0) surf2Dwrite(make_uchar4(x, y, x * y, 255), plane, x * 4, y);
    surf3Dwrite(x + 10.0f * y + 100 * z, volume, x * 4, y, z);
    surf2DLayeredwrite(x - 10 * y - 100 * z, layers, x * 4, y, z);
    surf2Dwrite(make_uchar4(9, 9, 9, 9), plane, (W + x) * 4, y, cudaBoundaryModeZero);
}

__global__ void inspect(cudaSurfaceObject_t line, cudaSurfaceObject_t plane, cudaSurfaceObject_t volume, cudaTextureObject_t layers) {
    uchar4 pixel;
    surf2Dread(&pixel, plane, 5 * 4, 3);
    printf("%d | %d %d %d | %g %g %g | %d %d\n", surf1Dread<short2>(line, 3 * 4).y, pixel.x, pixel.z, surf2Dread<unsigned char>(plane, 9, 2),
           surf3Dread<float>(volume, 2 * 4, 1, 2), surf3Dread<float>(volume, 400, -1, 7, cudaBoundaryModeClamp),
           surf3Dread<float>(volume, 4, H, 0, cudaBoundaryModeZero), tex2DLayered<int>(layers, 1.5f, 2.5f, 1), tex2DLayered<int>(layers, 9, 0, 5));
}

__global__ void overrun(cudaSurfaceObject_t plane) { surf2Dwrite(1, plane, 0, H); }

int main() {
    linearMemory();
    cudaChannelFormatDesc formats[] = {cudaCreateChannelDesc<short2>(), cudaCreateChannelDesc<uchar4>(), cudaCreateChannelDesc<float>(),
                                       cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned)};
    cudaExtent extents[] = {{W, 0, 0}, {W, H, 0}, {W, H, D}, {W, H, D}};
    cudaArray_t arrays[4], copy, bad;
    cudaSurfaceObject_t surfaces[4];
    for (int i = 0; i < 4; i++) {
        cudaMalloc3DArray(&arrays[i], &formats[i], extents[i], cudaArraySurfaceLoadStore | (i == 3 ? cudaArrayLayered : 0));
        cudaResourceDesc resource = resourceOf(arrays[i]);
        cudaCreateSurfaceObject(&surfaces[i], &resource);
        cudaChannelFormatDesc format;
        cudaExtent extent;
        unsigned flags;
        cudaArrayGetInfo(&format, &extent, &flags, arrays[i]);
        printf("%d %d %d %d kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.y, format.z, format.w, format.f, extent.width, extent.height, extent.depth, flags);
    }
    cudaResourceDesc resource = resourceOf(arrays[3]);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t layers;
    cudaCreateTextureObject(&layers, &resource, &sampling, nullptr);
    paint<<<1, dim3(W, H, D)>>>(surfaces[0], surfaces[1], surfaces[2], surfaces[3]);
    inspect<<<1, 1>>>(surfaces[0], surfaces[1], surfaces[2], layers);
    cudaDeviceSynchronize();

    unsigned pixels[H][W] = {}, run[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cudaMallocArray(&copy, &formats[1], W, H);
    cudaMemcpy2DArrayToArray(copy, 0, 0, arrays[1], 0, 0, W * 4, H);
    cudaMemcpy2DToArrayAsync(copy, 4, 2, run, 16, 8, 2, cudaMemcpyHostToDevice, 0);
    say("a run that wraps", cudaMemcpyToArray(copy, 16, 0, run, 20, cudaMemcpyHostToDevice));
    cudaMemcpy2DFromArray(pixels, sizeof pixels[0], copy, 0, 0, W * 4, H, cudaMemcpyDeviceToHost);
    for (auto &row : pixels) printf("%8x %8x %8x %8x %8x %8x\n", row[0], row[1], row[2], row[3], row[4], row[5]);
    cudaMemcpyFromArray(run, copy, 20, 1, 12, cudaMemcpyDeviceToHost);
    printf("%x %x %x\n", run[0], run[1], run[2]);
    float corner[2][2][2];
    cudaMemcpy3DParms box = {};
    box.srcArray = arrays[2];
    box.srcPos = make_cudaPos(3, 2, 1);
    box.dstPtr = make_cudaPitchedPtr(corner, sizeof corner[0][0], 2, 2);
    box.extent = make_cudaExtent(2, 2, 2);
    box.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&box);
    printf("%g %g %g\n", corner[0][0][0], corner[0][1][0], corner[1][1][1]);

    cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>(), wide = cudaCreateChannelDesc<double>(), uneven = {8, 16, 0, 0, cudaChannelFormatKindSigned};
    say("three channels", cudaMallocArray(&bad, &three, W, H));
    say("double", cudaMallocArray(&bad, &wide, W, H));
    say("uneven channels", cudaMallocArray(&bad, &uneven, W, H));
    say("no width", cudaMallocArray(&bad, &formats[2], 0, H));
    say("too wide", cudaMallocArray(&bad, &formats[2], 1 << 20, H));
    say("depth without height", cudaMalloc3DArray(&bad, &formats[2], make_cudaExtent(W, 0, D)));
    say("a copy past the edge", cudaMemcpy2DToArray(copy, 4, 0, pixels, sizeof pixels[0], W * 4, H, cudaMemcpyHostToDevice));
    say("a copy wider than its pitch", cudaMemcpy2DToArray(copy, 0, 0, pixels, 8, W * 4, H, cudaMemcpyHostToDevice));
    say("a copy in the wrong direction", cudaMemcpy2DToArray(copy, 0, 0, pixels, sizeof pixels[0], W * 4, H, cudaMemcpyDeviceToHost));
    say("a copy to no array", cudaMemcpy2DToArray(nullptr, 0, 0, pixels, sizeof pixels[0], W * 4, H, cudaMemcpyHostToDevice));
    resource = resourceOf(copy);
    say("a surface without the flag", cudaCreateSurfaceObject(&surfaces[0], &resource));
    resource = resourceOf(nullptr);
    say("a texture of no array", cudaCreateTextureObject(&layers, &resource, &sampling, nullptr));
    say("freeing no array", cudaFreeArray(nullptr));
    say("freeing", cudaFreeArray(copy));
    overrun<<<1, 1>>>(surfaces[1]);
    say("a write outside a surface", cudaDeviceSynchronize());
    return 0;
}
