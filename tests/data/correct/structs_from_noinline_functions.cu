// Correct: storing a returned struct writes all its members, the zeros among them too.
#include <cstdio>
#include <initializer_list>

template <int N> struct Row {
    int v[N];
};

template <int N> __device__ __noinline__ Row<N> make_row(int i)
{
    Row<N> row = {};
    row.v[i % N] = i % 3;
    return row;
}

template <int N> __global__ void store(Row<N> *out, int k)
{
    out[threadIdx.x] = make_row<N>(k * threadIdx.x);
}

template <int N> __global__ void total(int *sums, const Row<N> *in)
{
    __shared__ Row<N> extra[32];
    extra[threadIdx.x] = make_row<N>(0);
    __syncthreads();
    int sum = 0;
    for (int j = 0; j < N; j++)
        sum += in[threadIdx.x].v[j] + extra[31 - threadIdx.x].v[j];
    sums[threadIdx.x] = sum;
}

template <int N> int wrong_values(int k)
{
    Row<N> *dev, rows[32];
    int *dev_sums, sums[32], bad = 0;
    cudaMalloc(&dev, sizeof rows);
    cudaMalloc(&dev_sums, sizeof sums);
    store<<<1, 32>>>(dev, k);
    cudaMemcpy(rows, dev, sizeof rows, cudaMemcpyDeviceToHost);
    total<<<1, 32>>>(dev_sums, dev);
    cudaMemcpy(sums, dev_sums, sizeof sums, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 32; i++) {
        bad += sums[i] != k * i % 3;
        for (int j = 0; j < N; j++)
            bad += rows[i].v[j] != (j == k * i % N ? k * i % 3 : 0);
    }
    return bad;
}

int main()
{
    int bad = 0;
    for (int k : {0, 1})
        bad += wrong_values<3>(k) + wrong_values<6>(k) + wrong_values<40>(k);
    bad += cudaDeviceSynchronize() != cudaSuccess;
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}
