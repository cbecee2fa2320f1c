// Graphs from explicit nodes and from capture across streams, updated, cloned and misused.
#include <cstdio>
#define SHOW(call) printf("%-72.72s %s\n", #call, cudaGetErrorName(call))

__global__ void affine(int *v, int scale, char offset) { v[threadIdx.x] = v[threadIdx.x] * scale + offset; }
__global__ void sum(const int *a, const int *b, int *out) { out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
static void CUDART_CB print(void *data) { printf("host node sees %d %d\n", ((int *)data)[0], ((int *)data)[3]); }

static int *a, *b, *host;
static cudaStream_t s, side;

static void run(cudaGraphExec_t exec) {
    cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
}

static void shape(cudaGraph_t graph) {
    size_t nodes, roots, edges;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    printf("%zu nodes, %zu roots, %zu edges\n", nodes, roots, edges);
}

static void explicitNodes() {
    cudaGraph_t graph, clone, outer;
    cudaGraphExec_t exec, other;
    cudaGraphNode_t fill, kernel, copy, call, found, child;
    cudaGraphNodeType type;
    int scale = 3;
    char offset = 1;
    void *args[] = {&a, &scale, &offset};
    cudaMemsetParams fillParams = {a, 0, 7, 4, 4, 1};
    cudaKernelNodeParams kernelParams = {(void *)affine, 1, 4, 0, args, nullptr}, readBack;
    cudaHostNodeParams hostParams = {print, host};

    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddHostNode(&call, graph, nullptr, 0, &hostParams));
    SHOW(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fillParams));
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &kernelParams));
    SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, a, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaGraphAddDependencies(graph, &copy, &call, nullptr, 1));
    SHOW(cudaGraphAddDependencies(graph, &copy, &call, nullptr, 1));
    shape(graph);
    scale = 100;
    cudaGraphKernelNodeGetParams(kernel, &readBack);
    cudaGraphNodeGetType(copy, &type);
    printf("scale %d, same kernel %d, type %d\n", *(int *)readBack.kernelParams[1], readBack.func == (void *)affine, (int)type);
    SHOW(cudaGraphKernelNodeGetParams(copy, &readBack));
    SHOW(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    run(exec);
    SHOW(cudaGraphExecKernelNodeSetParams(exec, kernel, &kernelParams));
    run(exec);
    SHOW(cudaGraphNodeSetEnabled(exec, kernel, 0));
    run(exec);
    cudaGraphNodeSetEnabled(exec, kernel, 1);

    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphNodeFindInClone(&found, fill, clone));
    fillParams.value = 0x0102;
    SHOW(cudaGraphMemsetNodeSetParams(found, &fillParams));
    SHOW(cudaGraphExecUpdate(exec, clone, &info));
    run(exec);
    cudaGraphAddEmptyNode(&found, clone, nullptr, 0);
    SHOW(cudaGraphExecUpdate(exec, clone, &info));
    printf("result %d\n", (int)info.result);

    cudaGraphCreate(&outer, 0);
    SHOW(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
    SHOW(cudaGraphAddEmptyNode(&found, outer, &fill, 1));
    SHOW(cudaGraphAddDependencies(graph, &call, &fill, nullptr, 1));
    SHOW(cudaGraphInstantiate(&other, graph));
    SHOW(cudaGraphRemoveDependencies(graph, &call, &fill, nullptr, 1));
    SHOW(cudaGraphDestroyNode(kernel));
    shape(graph);
    cudaGraphDestroy(graph);
    cudaGraphInstantiateWithFlags(&other, outer, 0);
    run(other);
    SHOW(cudaGraphExecDestroy(exec));
    SHOW(cudaGraphLaunch(nullptr, s));
}

static void forkAndJoin() {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaEvent_t fork, join;
    cudaStreamCaptureStatus status;
    int *scratch;
    cudaEventCreate(&fork);
    cudaEventCreate(&join);
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 16, s);
    cudaMemsetAsync(a, 0, 16, s);
    cudaEventRecord(fork, s);
    cudaStreamWaitEvent(side, fork);
    cudaStreamIsCapturing(side, &status);
    printf("side stream: %d\n", (int)status);
    cudaMemsetAsync(b, 0, 16, side);
    affine<<<1, 4, 0, side>>>(b, 1, 20);
    cudaEventRecord(join, side);
    affine<<<1, 4, 0, s>>>(a, 1, 3);
    cudaStreamWaitEvent(s, join);
    sum<<<1, 4, 0, s>>>(a, b, scratch);
    cudaMemcpyAsync(host, scratch, 16, cudaMemcpyDeviceToHost, s);
    cudaFreeAsync(scratch, s);
    cudaLaunchHostFunc(s, print, host);
    SHOW(cudaStreamEndCapture(s, &graph));
    shape(graph);
    cudaGraphInstantiate(&exec, graph);
    run(exec);
    run(exec);

    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaEventRecord(fork, s);
    cudaStreamWaitEvent(side, fork);
    affine<<<1, 4, 0, side>>>(b, 1, 20);
    SHOW(cudaStreamEndCapture(s, &graph));
}

#define DURING_CAPTURE(mode, call) \
    cudaStreamBeginCapture(s, mode); SHOW(call); printf("  ends with %s\n", cudaGetErrorName(cudaStreamEndCapture(s, &graph)))

static void misuse() {
    cudaGraph_t graph;
    int *d;
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(s, &graph));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaStreamSynchronize(s));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaStreamQuery(s));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaDeviceSynchronize());
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaMalloc(&d, 16));
    DURING_CAPTURE(cudaStreamCaptureModeRelaxed, cudaMalloc(&d, 16));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, cudaMemsetAsync(a, 0, 4, side));
    DURING_CAPTURE(cudaStreamCaptureModeGlobal, (cudaGetErrorName(cudaStreamQuery(s)), cudaMemsetAsync(a, 0, 4, s)));
}

int main() {
    cudaMalloc(&a, 16);
    cudaMalloc(&b, 16);
    cudaMallocHost(&host, 16);
    cudaStreamCreate(&s);
    cudaStreamCreate(&side);
    explicitNodes();
    forkAndJoin();
    misuse();
    return 0;
}
