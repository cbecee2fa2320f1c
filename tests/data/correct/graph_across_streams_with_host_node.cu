// Correct: capture runs nothing, edges order the nodes, and launches in one stream follow in turn.
#include <cstdio>
#include <initializer_list>

const int n = 64;
int *host;
__global__ void scale(int *out, const int *in, int k)
{
    out[threadIdx.x] = k * in[threadIdx.x];
}
__global__ void add(int *out, const int *a, const int *b)
{
    out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

void CUDART_CB increment(void *)
{
    for (int i = 0; i < n; i++)
        host[i]++;
}

int main()
{
    int *a, *b, *c, bad = 0;
    for (int **p : {&a, &b, &c})
        cudaMalloc(p, n * sizeof(int));
    cudaMallocHost(&host, n * sizeof(int));
    cudaStream_t first, side, runner;
    for (cudaStream_t *s : {&first, &side, &runner})
        cudaStreamCreate(s);
    cudaEvent_t forked, joined;
    for (cudaEvent_t *e : {&forked, &joined})
        cudaEventCreateWithFlags(e, cudaEventDisableTiming);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(a, host, n * sizeof(int), cudaMemcpyHostToDevice, first);
    cudaEventRecord(forked, first);
    cudaStreamWaitEvent(side, forked, 0);
    scale<<<1, n, 0, first>>>(b, a, 3);
    scale<<<1, n, 0, side>>>(c, a, -1);
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(first, joined, 0);
    add<<<1, n, 0, first>>>(a, b, c);
    cudaMemcpyAsync(host, a, n * sizeof(int), cudaMemcpyDeviceToHost, first);
    cudaLaunchHostFunc(first, increment, nullptr);
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < n; i++)
            host[i] = i + round;
        for (int k = 0; k < 3; k++)
            cudaGraphLaunch(exec, runner);
        bad += cudaStreamSynchronize(runner) != cudaSuccess;
        for (int i = 0; i < n; i++)
            bad += host[i] != 8 * (i + round) + 7;
    }
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
