// cudaGraphAddNode and its kin, graphs' memory, user objects, attributes and the persisting L2.
#include <atomic>
#include <cstdio>
#include <unistd.h>
#define SHOW(call) printf("%-88.88s %s\n", #call, cudaGetErrorName(call))

__device__ int table[4];
__global__ void scale(int *v, int factor) { v[threadIdx.x] *= factor; }
__global__ void idle() {}
static void CUDART_CB print(void *data) { printf("host node sees %d %d\n", ((int *)data)[0], ((int *)data)[3]); }

static int *host;
static cudaStream_t s;
static std::atomic<int> destroyed;

struct Resource {
    ~Resource() { destroyed++; }
};

static cudaGraph_t newGraph() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    return graph;
}

static void run(cudaGraphExec_t exec) {
    cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
}

static cudaError_t append(cudaGraph_t graph, cudaGraphNode_t *last, cudaGraphNodeParams &params) {
    cudaGraphNode_t before = *last;
    return cudaGraphAddNode(last, graph, &before, nullptr, before != nullptr, &params);
}

static int *allocating(cudaGraph_t graph, cudaGraphNode_t *last, size_t bytes) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeMemAlloc};
    params.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    params.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
    params.alloc.bytesize = bytes;
    append(graph, last, params);
    return (int *)params.alloc.dptr;
}

static void everyType() {
    cudaGraph_t graph = newGraph(), child = newGraph(), moved = newGraph(), found;
    cudaGraphNode_t last = nullptr, unused = nullptr;
    cudaGraphExec_t exec;
    cudaEvent_t recorded, awaited;
    cudaEventCreate(&recorded);
    cudaEventCreate(&awaited);
    cudaEventRecord(awaited, s);

    int *data = allocating(graph, &last, 16), factor = 3;
    cudaMemAllocNodeParams allocation;
    SHOW(cudaGraphMemAllocNodeGetParams(last, &allocation));
    printf("%zu bytes, same %d, location %d\n", allocation.bytesize, allocation.dptr == data, (int)allocation.poolProps.location.type);

    cudaGraphNodeParams fill = {cudaGraphNodeTypeMemset}, kernel = {cudaGraphNodeTypeKernel}, nested = {cudaGraphNodeTypeGraph},
                        copy = {cudaGraphNodeTypeMemcpy}, call = {cudaGraphNodeTypeHost}, empty = {cudaGraphNodeTypeEmpty},
                        record = {cudaGraphNodeTypeEventRecord}, wait = {cudaGraphNodeTypeWaitEvent}, release = {cudaGraphNodeTypeMemFree};
    fill.memset = {data, 0, 7, 4, 4, 1};
    SHOW(append(graph, &last, fill));
    cudaGraphNode_t fillNode = last;
    void *args[] = {&data, &factor};
    kernel.kernel = {(void *)scale, 1, 4, 0, args, nullptr};
    SHOW(append(graph, &last, kernel));
    cudaGraphNode_t kernelNode = last;
    append(child, &unused, kernel);
    nested.graph.graph = child;
    SHOW(append(graph, &last, nested));
    cudaGraphNode_t childNode = last;
    unused = nullptr;
    append(moved, &unused, kernel);
    nested.graph = {moved, cudaGraphChildGraphOwnershipMove};
    SHOW(append(graph, &last, nested));
    cudaGraphChildGraphNodeGetGraph(last, &found);
    printf("moved %d\n", found == moved);
    SHOW(cudaGraphDestroy(moved));
    SHOW(cudaGraphInstantiate(&exec, moved, 0));
    SHOW(cudaGraphAddNode(&unused, newGraph(), nullptr, nullptr, 0, &nested));
    copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(data, 16, 16, 1);
    copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(host, 16, 16, 1);
    copy.memcpy.copyParams.extent = make_cudaExtent(16, 1, 1);
    copy.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
    SHOW(append(graph, &last, copy));
    call.host = {print, host};
    SHOW(append(graph, &last, call));
    SHOW(append(graph, &last, empty));
    wait.eventWait.event = awaited;
    SHOW(append(graph, &last, wait));
    record.eventRecord.event = recorded;
    SHOW(append(graph, &last, record));
    release.free.dptr = data;
    SHOW(append(graph, &last, release));
    void *freed;
    SHOW(cudaGraphMemFreeNodeGetParams(last, &freed));
    printf("same %d\n", freed == data);

    fill.memset.value = 2;
    SHOW(cudaGraphNodeSetParams(fillNode, &fill));
    cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload, s};
    SHOW(cudaGraphInstantiateWithParams(&exec, graph, &how));
    run(exec);
    factor = 10;
    SHOW(cudaGraphExecNodeSetParams(exec, kernelNode, &kernel));
    run(exec);
    size_t one = 1;
    cudaGraphGetNodes(child, &unused, &one);
    cudaGraphNodeSetParams(unused, &kernel);
    nested.graph = {child, cudaGraphChildGraphOwnershipClone};
    SHOW(cudaGraphExecNodeSetParams(exec, childNode, &nested));
    run(exec);

    SHOW(cudaGraphNodeSetParams(fillNode, &kernel));
    SHOW(cudaGraphNodeSetParams(last, &release));
    SHOW(cudaGraphMemFreeNodeGetParams(fillNode, &freed));
    SHOW(cudaGraphAddNode(&unused, child, nullptr, nullptr, 0, nullptr));
    // What the kernel's members have left behind.
    kernel.type = cudaGraphNodeTypeHost;
    kernel.host = {print, host};
    SHOW(cudaGraphAddNode(&unused, child, nullptr, nullptr, 0, &kernel));
    cudaGraphNodeParams noPool = {cudaGraphNodeTypeMemAlloc};
    noPool.alloc.bytesize = 16;
    SHOW(cudaGraphAddNode(&unused, child, nullptr, nullptr, 0, &noPool));
    how.flags = 16;
    SHOW(cudaGraphInstantiateWithParams(&exec, child, &how));
    printf("result %d\n", (int)how.result_out);
}

static void symbols() {
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t to, from;
    cudaGraphExec_t exec;
    for (int i = 0; i < 4; i++) host[i] = i + 1;
    cudaGraphAddMemcpyNodeToSymbol(&to, graph, nullptr, 0, table, host, 4, 0, cudaMemcpyHostToDevice);
    cudaGraphAddMemcpyNodeFromSymbol(&from, graph, &to, 1, host + 3, table, 4, 0, cudaMemcpyDeviceToHost);
    SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(to, table, host + 1, 4, 8, cudaMemcpyHostToDevice));
    SHOW(cudaGraphMemcpyNodeSetParamsFromSymbol(from, host, table, 4, 8, cudaMemcpyDeviceToHost));
    cudaGraphInstantiate(&exec, graph, 0);
    run(exec);
    print(host);
    SHOW(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, to, table, host + 2, 4, 4, cudaMemcpyHostToDevice));
    SHOW(cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, from, host + 3, table, 4, 4, cudaMemcpyDeviceToHost));
    run(exec);
    print(host);
    SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(to, table, host, 16, 4, cudaMemcpyHostToDevice));
}

static void footprint(const char *when) {
    cudaDeviceSynchronize();
    printf("%-28s", when);
    for (int i = cudaGraphMemAttrUsedMemCurrent; i <= cudaGraphMemAttrReservedMemHigh; i++) {
        unsigned long long bytes = 1;
        cudaDeviceGetGraphMemAttribute(0, (cudaGraphMemAttributeType)i, &bytes);
        printf(" %3g", bytes / 1048576.0);
    }
    printf("\n");
}

static void memory() {
    cudaGraph_t keeps = newGraph(), frees;
    cudaGraphExec_t keeping, freeing;
    cudaGraphNode_t last = nullptr;
    unsigned long long zero = 0, one = 1;
    void *scratch;
    footprint("at first");
    int *kept = allocating(keeps, &last, 1000), *also = allocating(keeps, &last, 5 << 20);
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 40 << 20, s);
    cudaFreeAsync(scratch, s);
    cudaStreamEndCapture(s, &frees);
    cudaGraphInstantiate(&keeping, keeps, 0);
    cudaGraphInstantiate(&freeing, frees, 0);
    footprint("instantiated");
    cudaGraphUpload(freeing, s);
    footprint("uploaded");
    run(freeing);
    run(freeing);
    footprint("run twice");
    run(keeping);
    footprint("reused by another graph");
    run(freeing);
    footprint("both at once");
    SHOW(cudaDeviceGraphMemTrim(0));
    footprint("trimmed");
    SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
    footprint("one mark reset");
    cudaFree(kept);
    cudaFreeAsync(also, s);
    footprint("freed");
    cudaDeviceGraphMemTrim(0);
    cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &zero);
    footprint("trimmed, the other reset");
    SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &one));
    SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero));
    SHOW(cudaDeviceGetGraphMemAttribute(99, cudaGraphMemAttrUsedMemHigh, &one));
}

// A GPU's driver calls destructors on a thread of its own.
static void count(const char *when, int expected) {
    for (int i = 0; i < 2000 && (i < 20 || destroyed < expected); i++) usleep(1000);
    printf("%s: %d destroyed\n", when, destroyed.load());
}

static void userObjects() {
    cudaGraph_t graph = newGraph(), plain = newGraph(), clone;
    cudaGraphExec_t exec;
    cudaGraphExecUpdateResultInfo info;
    cudaUserObject_t object;
    SHOW(cudaUserObjectCreate(&object, host, print, 0, cudaUserObjectNoDestructorSync));
    SHOW(cudaUserObjectCreate(&object, host, print, 1, 0));
    SHOW(cudaUserObjectCreate(&object, new Resource, 1, cudaUserObjectNoDestructorSync));
    SHOW(cudaUserObjectRetain(object, 0));
    SHOW(cudaUserObjectRetain(object, 2));
    SHOW(cudaGraphRetainUserObject(graph, object));
    SHOW(cudaUserObjectRelease(object, 3));
    count("held by a graph", 0);
    SHOW(cudaGraphReleaseUserObject(graph, object));
    count("released", 1);

    cudaUserObjectCreate(&object, new Resource, 1, cudaUserObjectNoDestructorSync);
    SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    cudaGraphClone(&clone, graph);
    cudaGraphDestroy(graph);
    count("held by a clone", 1);
    cudaGraphInstantiate(&exec, clone, 0);
    cudaGraphDestroy(clone);
    count("held by an executable", 1);
    SHOW(cudaGraphExecUpdate(exec, plain, &info));
    count("updated", 2);
    cudaGraphExecDestroy(exec);
    count("destroyed", 2);
}

static void describe(const char *what, cudaGraphNode_t node) {
    cudaKernelNodeAttrValue window, priority, cooperative;
    cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeAccessPolicyWindow, &window);
    cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &priority);
    cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &cooperative);
    printf("%s: %zu bytes, priority %d, cooperative %d\n", what, window.accessPolicyWindow.num_bytes, priority.priority, cooperative.cooperative);
}

static void persisting() {
    cudaDeviceProp device;
    int most, widest;
    size_t limit;
    cudaGetDeviceProperties(&device, 0);
    cudaDeviceGetAttribute(&most, cudaDevAttrMaxPersistingL2CacheSize, 0);
    cudaDeviceGetAttribute(&widest, cudaDevAttrMaxAccessPolicyWindowSize, 0);
    printf("persisting %d, window %d\n", most > 0 && most == device.persistingL2CacheMaxSize && most < device.l2CacheSize,
           widest > most && widest == device.accessPolicyMaxWindowSize);
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1000));
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most + 1));
    cudaDeviceGetLimit(&limit, cudaLimitPersistingL2CacheSize);
    printf("rounded up %d\n", limit > 1000 && limit < (size_t)most);
    SHOW(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most));

    int *data;
    cudaMalloc(&data, 256);
    const cudaAccessProperty keep = cudaAccessPropertyPersisting, pass = cudaAccessPropertyStreaming;
    const cudaAccessPolicyWindow windows[] = {
        {data, 256, 0.5f, keep, pass}, {data, widest + (size_t)1, 1, keep, pass}, {data, 128, 1.5f, keep, pass}, {data, 128, 1, keep, keep}};
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node, captured[2];
    cudaKernelNodeParams kernel = {(void *)idle, 1, 1, 0, nullptr, nullptr};
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel);
    describe("new", node);
    cudaLaunchAttribute attribute = {cudaLaunchAttributeAccessPolicyWindow};
    cudaLaunchConfig_t config = {1, 1, 0, s, &attribute, 1};
    for (const cudaAccessPolicyWindow &window : windows) {
        attribute.val.accessPolicyWindow = window;
        printf("stream %d", (int)cudaStreamSetAttribute(s, cudaStreamAttributeAccessPolicyWindow, &attribute.val));
        printf(", node %d", (int)cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeAccessPolicyWindow, &attribute.val));
        printf(", launch %d\n", (int)cudaLaunchKernelEx(&config, idle));
    }
    cudaStreamAttrValue value;
    cudaStreamGetAttribute(s, cudaStreamAttributeAccessPolicyWindow, &value);
    printf("the stream has %zu bytes at %g\n", value.accessPolicyWindow.num_bytes, value.accessPolicyWindow.hitRatio);

    value.priority = -1;
    SHOW(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &value));
    value.cooperative = 1;
    SHOW(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeCooperative, &value));
    SHOW(cudaStreamSetAttribute(s, cudaLaunchAttributeCooperative, &value));
    SHOW(cudaGraphKernelNodeSetParams(node, &kernel));
    describe("changed", node);
    kernel.gridDim = 1000000;
    SHOW(cudaGraphKernelNodeSetParams(node, &kernel));

    size_t two = 2;
    attribute.val.accessPolicyWindow = {data, 64, 1, keep, pass};
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    idle<<<1, 1, 0, s>>>();
    cudaLaunchKernelEx(&config, idle);
    cudaStreamEndCapture(s, &graph);
    cudaGraphGetNodes(graph, captured, &two);
    describe("from the stream", captured[0]);
    describe("from the launch", captured[1]);
    SHOW(cudaGraphKernelNodeCopyAttributes(captured[1], captured[0]));
    describe("copied", captured[1]);
    SHOW(cudaCtxResetPersistingL2Cache());
}

int main() {
    cudaMallocHost(&host, 16);
    cudaStreamCreate(&s);
    memory();
    everyType();
    symbols();
    userObjects();
    persisting();
}
