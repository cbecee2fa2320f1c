// Conditional graph nodes: if, else, while and switch; nested, captured, updated and misused.
#include <cstdio>
#define SHOW(call) printf("%-72.72s %s\n", #call, cudaGetErrorName(call))

__global__ void add(int *total, int amount) { *total += amount; }
__global__ void set(cudaGraphConditionalHandle handle, unsigned value) { cudaGraphSetConditional(handle, value); }
__global__ void choose(cudaGraphConditionalHandle handle, const int *value) { cudaGraphSetConditional(handle, *value); }
__global__ void parity(cudaGraphConditionalHandle handle, const int *value) { cudaGraphSetConditional(handle, *value & 1); }
__global__ void halve(int *value) { *value /= 2; }
__global__ void triple(int *value) { *value = 3 * *value + 1; }
__global__ void untilOne(cudaGraphConditionalHandle handle, const int *value) {
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 5) cudaGraphSetConditional(handle, *value != 1);
}
static void CUDART_CB nothing(void *) {}

static int *input, *total;
static cudaStream_t s, inner, innermost;
static cudaGraphNode_t node;
static cudaGraph_t *bodies;
static cudaGraphExec_t exec;

static cudaGraph_t newGraph() {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    return graph;
}

static cudaGraphConditionalHandle newHandle(cudaGraph_t graph, unsigned value = 1, unsigned flags = cudaGraphCondAssignDefault) {
    cudaGraphConditionalHandle handle;
    cudaGraphConditionalHandleCreate(&handle, graph, value, flags);
    return handle;
}

static cudaError_t branch(cudaGraph_t graph, cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type = cudaGraphCondTypeIf,
                          unsigned size = 1, const cudaGraphNode_t *after = nullptr, size_t count = 0) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.handle = handle;
    params.conditional.type = type;
    params.conditional.size = size;
    cudaError_t status = cudaGraphAddNode(&node, graph, after, nullptr, count, &params);
    bodies = params.conditional.phGraph_out;
    return status;
}

static cudaGraph_t capturing(cudaStream_t stream) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph);
    return graph;
}

static cudaGraph_t *branchInCapture(cudaStream_t stream, cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    const cudaGraphNode_t *after;
    size_t count;
    cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &after, nullptr, &count);
    branch(graph, handle, type, size, after, count);
    cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies);
    return bodies;
}

static void captureInto(cudaStream_t stream, cudaGraph_t graph) {
    cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
}

static cudaGraphNode_t adding(cudaGraph_t graph, int amount) {
    void *args[] = {&total, &amount};
    cudaKernelNodeParams params = {(void *)add, 1, 1, 0, args, nullptr};
    cudaGraphNode_t added;
    cudaGraphAddKernelNode(&added, graph, nullptr, 0, &params);
    return added;
}

static void instantiate(const char *what, cudaGraph_t graph) {
    cudaGraphInstantiateParams params = {};
    cudaError_t status = cudaGraphInstantiateWithParams(&exec, graph, &params);
    printf("%s: %s, result %d, node %d\n", what, cudaGetErrorName(status), (int)params.result_out, params.errNode_out != nullptr);
}

static void run(int value = 0) {
    *input = value;
    *total = 0;
    cudaGraphLaunch(exec, s);
    cudaError_t status = cudaStreamSynchronize(s);
    printf("    %d gives %d, status %d\n", value, *total, (int)status);
}

static void choices(const char *what, cudaGraphConditionalNodeType type, unsigned size) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaGraphConditionalHandle handle = newHandle(capturing(s), 0, 0);
    choose<<<1, 1, 0, s>>>(handle, input);
    branchInCapture(s, handle, type, size);
    for (unsigned i = 0; i < size; i++) adding(bodies[i], 10 * (i + 1));
    add<<<1, 1, 0, s>>>(total, 1);
    cudaStreamEndCapture(s, &graph);
    instantiate(what, graph);
    cudaGraphDestroy(graph);
    for (int value = -1; value < 4; value++) run(value);
    cudaGraphExecDestroy(exec);
}

// Counts the steps of the Collatz sequence, with an if and else inside a while.
static void collatz() {
    cudaGraph_t graph;
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    cudaGraphConditionalHandle again = newHandle(capturing(s));
    untilOne<<<4, 32, 0, s>>>(again, input);
    captureInto(inner, branchInCapture(s, again, cudaGraphCondTypeWhile, 1)[0]);
    cudaGraphConditionalHandle odd = newHandle(capturing(inner));
    parity<<<1, 1, 0, inner>>>(odd, input);
    cudaGraph_t *sides = branchInCapture(inner, odd, cudaGraphCondTypeIf, 2);
    captureInto(innermost, sides[0]);
    triple<<<1, 1, 0, innermost>>>(input);
    cudaStreamEndCapture(innermost, nullptr);
    captureInto(innermost, sides[1]);
    halve<<<1, 1, 0, innermost>>>(input);
    cudaStreamEndCapture(innermost, nullptr);
    add<<<1, 1, 0, inner>>>(total, 1);
    untilOne<<<4, 32, 0, inner>>>(again, input);
    SHOW(cudaStreamEndCapture(inner, nullptr));
    SHOW(cudaStreamEndCapture(s, &graph));
    instantiate("collatz", graph);
    run(27);
    run(1);
    run(6);
}

static void defaults(const char *what, unsigned flags) {
    cudaGraph_t graph = newGraph();
    cudaGraphConditionalHandle handle = newHandle(graph, 1, flags);
    captureInto(s, graph);
    adding(branchInCapture(s, handle, cudaGraphCondTypeIf, 1)[0], 5);
    choose<<<1, 1, 0, s>>>(handle, input);
    cudaStreamEndCapture(s, nullptr);
    instantiate(what, graph);
    // Without a default, the first value is undefined.
    *input = 0;
    cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
    run(1);
    run(0);
}

static void updates() {
    cudaGraph_t graph = newGraph(), other = newGraph(), loop = newGraph();
    cudaGraphExecUpdateResultInfo info;
    branch(graph, newHandle(graph), cudaGraphCondTypeIf, 2);
    cudaGraphNode_t conditional = node, then = adding(bodies[0], 1);
    adding(bodies[1], 2);
    instantiate("updates", graph);
    run();

    int amount = 7;
    void *args[] = {&total, &amount};
    cudaKernelNodeParams kernel = {(void *)add, 1, 1, 0, args, nullptr};
    SHOW(cudaGraphExecKernelNodeSetParams(exec, then, &kernel));
    run();
    SHOW(cudaGraphNodeSetEnabled(exec, then, 0));
    SHOW(cudaGraphExecUpdate(exec, graph, &info));
    run();
    SHOW(cudaGraphNodeSetEnabled(exec, then, 1));
    run();
    SHOW(cudaGraphNodeSetEnabled(exec, conditional, 0));

    branch(other, newHandle(other, 0), cudaGraphCondTypeIf, 2);
    adding(bodies[0], 30);
    adding(bodies[1], 40);
    SHOW(cudaGraphExecUpdate(exec, other, &info));
    run();
    branch(loop, newHandle(loop, 0), cudaGraphCondTypeWhile);
    SHOW(cudaGraphExecUpdate(exec, loop, &info));
    printf("result %d\n", (int)info.result);
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    SHOW(cudaGraphNodeSetParams(conditional, &params));
}

static void mistakes() {
    cudaGraph_t graph = newGraph(), clone;
    cudaGraphConditionalHandle handle;
    cudaGraphNodeType type;
    cudaGraphExec_t second;
    SHOW(cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
    SHOW(cudaGraphConditionalHandleCreate(&handle, graph));
    instantiate("unused handle", graph);
    SHOW(branch(graph, handle, cudaGraphCondTypeIf, 0));
    SHOW(branch(graph, handle, cudaGraphCondTypeIf, 3));
    SHOW(branch(graph, handle, cudaGraphCondTypeWhile, 2));
    SHOW(branch(graph, handle, (cudaGraphConditionalNodeType)3));
    SHOW(branch(graph, 0));
    SHOW(branch(newGraph(), handle));
    SHOW(branch(graph, handle));
    cudaGraph_t body = bodies[0];
    cudaGraphNodeGetType(node, &type);
    printf("type %d\n", (int)type);
    SHOW(branch(graph, handle));
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphClone(&clone, body));
    SHOW(cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, graph));
    SHOW(cudaGraphDestroy(body));
    instantiate("a body alone", body);
    instantiate("an empty body", graph);
    SHOW(cudaGraphInstantiate(&second, graph, 0));
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    SHOW(cudaGraphLaunch(exec, s));
    SHOW(cudaStreamEndCapture(s, &clone));
    cudaGraphExecDestroy(exec);

    cudaHostNodeParams host = {nothing, nullptr};
    SHOW(cudaGraphAddHostNode(&node, body, nullptr, 0, &host));
    instantiate("a host node", graph);
    cudaGraphDestroyNode(node);
    int pageable, *pinned, *device;
    cudaMallocHost(&pinned, sizeof *pinned);
    cudaMalloc(&device, sizeof *device);
    cudaGraphAddMemcpyNode1D(&node, body, nullptr, 0, &pageable, device, sizeof *device, cudaMemcpyDeviceToHost);
    instantiate("a copy to pageable memory", graph);
    cudaGraphMemcpyNodeSetParams1D(node, pinned, device, sizeof *device, cudaMemcpyDeviceToHost);
    instantiate("a copy to pinned memory", graph);

    set<<<1, 1>>>(handle, 1);
    SHOW(cudaDeviceSynchronize());
}

int main() {
    cudaMallocManaged(&input, sizeof *input);
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    cudaStreamCreate(&s);
    cudaStreamCreate(&inner);
    cudaStreamCreate(&innermost);
    choices("if", cudaGraphCondTypeIf, 1);
    choices("if and else", cudaGraphCondTypeIf, 2);
    choices("switch", cudaGraphCondTypeSwitch, 3);
    collatz();
    defaults("with a default", cudaGraphCondAssignDefault);
    defaults("without one", 0);
    updates();
    mistakes();
}
