// Correct: the plain updates happen under a lock, with a fence after taking and before leaving it.
#include <cstdio>

struct Account {
    int lock, entries, balance;
};

__global__ void deposit(Account *accounts)
{
    if (threadIdx.x % 8)
        return;
    Account *a = &accounts[(blockIdx.x + threadIdx.x / 8) % 2];
    while (atomicCAS(&a->lock, 0, 1) != 0) {
    }
    __threadfence();
    a->entries++;
    a->balance += blockIdx.x;
    __threadfence();
    atomicExch(&a->lock, 0);
}

int main()
{
    const int blocks = 12;
    Account *dev, host[2];
    cudaMalloc(&dev, sizeof host);
    cudaMemset(dev, 0, sizeof host);
    deposit<<<blocks, 64>>>(dev);
    cudaMemcpy(host, dev, sizeof host, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (const Account &a : host)
        bad += a.lock != 0 || a.entries != 4 * blocks || a.balance != 2 * blocks * (blocks - 1);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
