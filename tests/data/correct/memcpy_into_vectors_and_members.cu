// Correct: each copy stays inside its host object, though it starts at an element or a member.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Packet {
    int header, body[10], footer;
};
int table[4][8];

__global__ void number(int *a)
{
    a[threadIdx.x] = threadIdx.x;
}

int main()
{
    int *dev, bad = 0;
    cudaMalloc(&dev, 64 * sizeof(int));
    number<<<1, 64>>>(dev);
    const cudaMemcpyKind back = cudaMemcpyDeviceToHost;

    std::vector<int> v(100, -1);
    cudaMemcpy(&v[36], dev, 64 * sizeof(int), back);
    cudaMemcpy(v.data() + v.size(), dev, 0, back);
    bad += v[35] != -1 || v[36] != 0 || v[99] != 63;

    Packet p = {-1, {}, -1};
    cudaMemcpy(&p.body[4], dev, 6 * sizeof(int), back);
    bad += p.body[3] != 0 || p.body[9] != 5 || p.footer != -1;
    cudaMemcpy(&p.header, dev, sizeof p, back);
    bad += p.header != 0 || p.footer != 11;

    std::vector<Packet> packets(3);
    cudaMemcpy(packets[2].body, dev + 20, sizeof p.body, back);
    cudaMemcpy2D(&packets[0].footer, sizeof p, dev + 7, sizeof(int), sizeof(int), 3, back);
    bad += packets[2].body[9] != 29 || packets[0].footer != 7 || packets[2].footer != 9;

    cudaMemcpy(table[1], dev, 3 * sizeof table[0], back);
    bad += table[0][7] != 0 || table[3][7] != 23;

    int *grown = (int *)malloc(4 * sizeof(int));
    grown = (int *)realloc(grown, 70 * sizeof(int));
    cudaMemcpy(grown + 6, dev, 64 * sizeof(int), back);
    bad += grown[69] != 63;
    free(grown);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
