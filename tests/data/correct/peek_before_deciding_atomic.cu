// Correct: a stale peek only costs an atomic, and the atomic's own result makes the decision.
#include <cstdio>

const int slots = 20, limit = 50;

struct State {
    int owner[slots], seen[slots], queue[limit], owners, firsts, queued, largest;
};

__global__ void compete(State *s)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x + 1, k = id % slots;
    if (s->owner[k] == 0 && atomicCAS(&s->owner[k], 0, id) == 0)
        atomicAdd(&s->owners, 1);
    if (!s->seen[k] && atomicExch(&s->seen[k], 1) == 0)
        atomicAdd(&s->firsts, 1);
    if (s->queued < limit) {
        int place = atomicAdd(&s->queued, 1);
        if (place < limit)
            s->queue[place] = id;
    }
    if (id > s->largest)
        atomicMax(&s->largest, id);
}

int main()
{
    State *dev, host;
    cudaMalloc(&dev, sizeof host);
    cudaMemset(dev, 0, sizeof host);
    compete<<<6, 64>>>(dev);
    cudaMemcpy(&host, dev, sizeof host, cudaMemcpyDeviceToHost);
    int bad = host.owners != slots || host.firsts != slots || host.largest != 6 * 64;
    for (int k = 0; k < slots; k++)
        bad += host.owner[k] == 0 || host.owner[k] % slots != k;
    for (int id : host.queue)
        bad += id == 0;
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
