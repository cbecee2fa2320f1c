// Every kind of memory and of copy, used rightly and wrongly.
#include <cstdio>
#include <cstring>
#include <cstdint>
#define SHOW(call) printf("%-72.72s %s\n", #call, cudaGetErrorName(call))

__device__ int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ float weights[4];
__managed__ int tally;
int hostOnly;

__global__ void addOne(int *p) { p[threadIdx.x]++; }

static void describe(const char *label, const void *p) {
    cudaPointerAttributes a;
    cudaError_t e = cudaPointerGetAttributes(&a, p);
    printf("%-10s %s type %d device %d on device %d on host %d\n", label, cudaGetErrorName(e), (int)a.type, a.device,
           a.devicePointer == p, a.hostPointer == p);
}

static void directions() {
    static int pageable[2][4];
    int *memory[4][2];
    const char *names[] = {"pageable", "pinned", "device", "managed"};
    for (int i = 0; i < 2; i++) {
        memory[0][i] = pageable[i];
        cudaMallocHost(&memory[1][i], 16);
        cudaMalloc(&memory[2][i], 16);
        cudaMallocManaged(&memory[3][i], 16);
        cudaMemset(memory[2][i], 0, 16);
    }
    for (int from = 0; from < 4; from++)
        for (int to = 0; to < 4; to++) {
            printf("%8s to %-8s", names[from], names[to]);
            for (int kind = 0; kind <= 5; kind++) {
                cudaError_t e = cudaMemcpy(memory[to][0], memory[from][1], 16, (cudaMemcpyKind)kind);
                printf(" %s", cudaGetErrorName(e) + 4);
            }
            printf("\n");
        }
    for (int i = 0; i < 4; i++) {
        describe(names[i], memory[i][0] + 1);
        printf("  memset %s\n", cudaGetErrorName(cudaMemset(memory[i][0], 0, 16)));
    }
    SHOW(cudaFree(memory[1][0]));
    SHOW(cudaFreeHost(memory[2][0]));
    SHOW(cudaFreeHost(memory[3][0]));
    SHOW(cudaFreeHost(pageable));
    SHOW(cudaFreeHost(nullptr));
}

static void linear() {
    int h[1024] = {0}, *d, *none = h;
    SHOW(cudaMalloc(&none, 0));
    printf("an empty allocation is null: %d\n", none == nullptr);
    SHOW(cudaMallocManaged(&none, 0));
    SHOW(cudaMallocHost(&none, 0));
    SHOW(cudaMallocManaged(&none, 16, 8));
    SHOW(cudaHostAlloc(&none, 16, 64));
    SHOW(cudaMalloc((void **)nullptr, 16));
    none = h;
    SHOW(cudaMalloc(&none, (size_t)1 << 50));
    printf("a failed allocation is null: %d\n", none == nullptr);
    cudaMalloc(&d, 400);
    printf("aligned: %d\n", (uintptr_t)d % 256 == 0);
    SHOW(cudaMemcpy(d, h, 404, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(h, d + 1, 400, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(nullptr, d, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(d, 0, 404));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset(d, 0x101, 400));
    SHOW(cudaMemcpyPeer(d, 0, d + 50, 0, 40));
    SHOW(cudaMemcpyPeer(d, 0, d + 50, 99, 40));
    cudaMemcpy(h, d, 4, cudaMemcpyDefault);
    printf("filled with %08x\n", h[0]);
    SHOW(cudaFree(d + 1));
    SHOW(cudaFree(d));
    SHOW(cudaFree(d));
    size_t available, total;
    SHOW(cudaMemGetInfo(&available, &total));
    printf("some is free: %d\n", available > 0 && available <= total);
}

static void pitched() {
    int h[3][4][5], back[3][4][5] = {}, *d;
    size_t pitch;
    for (int i = 0; i < 60; i++) (&h[0][0][0])[i] = i;
    cudaMallocPitch(&d, &pitch, 20, 4);
    printf("pitch %zu\n", pitch);
    SHOW(cudaMemcpy2D(d, pitch, h, 16, 20, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, pitch, h, 20, 20, 5, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DAsync(d, pitch, h, 20, 20, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(d, 8, 0, 20, 4));
    SHOW(cudaMemset2DAsync(d + 1, pitch, 0, 8, 2));
    cudaMemcpy2D(back, 20, d, pitch, 20, 4, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", back[0][1][0], back[0][1][2], back[0][1][3], back[0][2][1]);

    cudaPitchedPtr volume;
    SHOW(cudaMalloc3D(&volume, make_cudaExtent(20, 4, 3)));
    printf("pitch %zu size %zu x %zu\n", volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMemset3D(volume, 0, make_cudaExtent(20, 4, 3)));
    cudaMemcpy3DParms p = {};
    p.srcPtr = make_cudaPitchedPtr(h, 20, 5, 4);
    p.srcPos = make_cudaPos(4, 1, 1);
    p.dstPtr = volume;
    p.dstPos = make_cudaPos(8, 0, 1);
    p.extent = make_cudaExtent(12, 3, 2);
    p.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&p));
    p.extent.depth = 3;
    SHOW(cudaMemcpy3D(&p));
    p = {};
    SHOW(cudaMemcpy3D(&p));
    p.srcPtr = volume;
    p.dstPtr = make_cudaPitchedPtr(back, 20, 5, 4);
    p.extent = make_cudaExtent(20, 4, 3);
    p.kind = cudaMemcpyDeviceToHost;
    SHOW(cudaMemcpy3DAsync(&p));
    cudaDeviceSynchronize();
    for (int i = 0; i < 60; i++) printf("%d%c", (&back[0][0][0])[i], i % 20 == 19 ? '\n' : ' ');
}

static void symbols() {
    int h[8] = {0};
    void *p;
    size_t size;
    SHOW(cudaGetSymbolSize(&size, table));
    SHOW(cudaGetSymbolAddress(&p, table));
    describe("symbol", p);
    addOne<<<1, 8>>>((int *)p);
    SHOW(cudaMemcpyFromSymbol(h, table, 8, 24));
    printf("%zu bytes, ending %d %d\n", size, h[0], h[1]);
    SHOW(cudaMemcpyFromSymbol(h, table, 12, 24));
    SHOW(cudaMemcpyToSymbol(weights, h, 20));
    SHOW(cudaMemcpyToSymbol(weights, h, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbolAsync(weights, p, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(hostOnly, h, 4));
    SHOW(cudaMemcpyToSymbol("table", h, 4));
    SHOW(cudaGetSymbolAddress(&p, hostOnly));
    SHOW(cudaMemcpyToSymbol(tally, h, 4));
    printf("tally %d\n", tally);
    SHOW(cudaFree(p));
}

static void registered() {
    alignas(4096) static int h[2048];
    int *d;
    unsigned flags;
    SHOW(cudaHostGetDevicePointer(&d, h, 0));
    SHOW(cudaHostRegister(h, sizeof h, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(h + 1024, 16, 0));
    SHOW(cudaHostGetDevicePointer(&d, h + 4, 0));
    addOne<<<1, 2>>>(d);
    cudaDeviceSynchronize();
    printf("%d %d %d %d\n", h[3], h[4], h[5], h[6]);
    SHOW(cudaHostUnregister(h));
    SHOW(cudaHostUnregister(h));
    cudaHostAlloc(&d, 64, cudaHostAllocPortable | cudaHostAllocWriteCombined);
    SHOW(cudaHostGetFlags(&flags, d));
    printf("flags %u\n", flags);
    SHOW(cudaHostGetFlags(&flags, h));
}

static void managed() {
    int *m, *d, value = 7;
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0}, absent = {cudaMemLocationTypeDevice, 99};
    cudaMallocManaged(&m, 1 << 16);
    cudaMalloc(&d, 64);
    cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributePreferredLocation, m, 1 << 16);
    printf("preferred %d\n", value);
    SHOW(cudaMemAdvise(m, 1 << 16, cudaMemAdviseSetPreferredLocation, host));
    SHOW(cudaMemAdvise(m, 1 << 16, cudaMemAdviseSetReadMostly, device));
    SHOW(cudaMemAdvise(d, 64, cudaMemAdviseSetReadMostly, device));
    SHOW(cudaMemPrefetchAsync(m, 1 << 16, device, 0));
    SHOW(cudaMemPrefetchAsync(m, 1 << 16, absent, 0));
    SHOW(cudaMemPrefetchAsync(d, 64, device, 0));
    SHOW(cudaStreamAttachMemAsync(0, m, 0, cudaMemAttachGlobal));
    for (auto attribute : {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeLastPrefetchLocation}) {
        cudaMemRangeGetAttribute(&value, 4, attribute, m, 1 << 16);
        printf("attribute %d is %d\n", (int)attribute, value);
    }
}

static void pools() {
    cudaMemPool_t standard, current, own;
    cudaMemPoolProps props = {};
    uint64_t used, keep = 1 << 20;
    int *a, *b;
    props.allocType = cudaMemAllocationTypePinned;
    props.location.type = cudaMemLocationTypeDevice;
    SHOW(cudaDeviceGetDefaultMemPool(&standard, 0));
    SHOW(cudaMemPoolCreate(&own, &props));
    SHOW(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &keep));
    SHOW(cudaMallocFromPoolAsync(&a, 4096, own, 0));
    SHOW(cudaDeviceSetMemPool(0, own));
    cudaDeviceGetMemPool(&current, 0);
    SHOW(cudaMallocAsync(&b, 1024, 0));
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &used);
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrReleaseThreshold, &keep);
    printf("current %d, used %llu, keeps %llu\n", current == own, (unsigned long long)used, (unsigned long long)keep);
    SHOW(cudaFreeAsync(a, 0));
    SHOW(cudaFreeAsync(b, 0));
    cudaDeviceSynchronize();
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &used);
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemHigh, &keep);
    printf("used %llu, at most %llu\n", (unsigned long long)used, (unsigned long long)keep);
    SHOW(cudaMemPoolTrimTo(own, 0));
    SHOW(cudaMemPoolDestroy(own));
    SHOW(cudaMemPoolDestroy(standard));
    cudaDeviceGetMemPool(&current, 0);
    printf("back to the default: %d\n", current == standard);
}

int main() {
    directions();
    linear();
    pitched();
    symbols();
    registered();
    managed();
    pools();
    return 0;
}
