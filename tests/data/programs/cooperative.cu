// Cooperative groups: a whole grid, tiles larger than a warp, coalesced and labelled groups, and copies.
#include <cstdio>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
const int N = 6 * 64;
__managed__ int a[N], b[N], out[128];

static void show(const char *label, const int *v, int n, int step = 1) {
    printf("%s (%s):", label, cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < n; i += step) printf(" %d", v[i]);
    printf("\n");
}

__global__ void diffuse(int steps) {
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank(), n = grid.size(), *from = a, *to = b;
    from[i] = i * i % 17 + grid.is_valid() + grid.block_rank();
    for (int s = 0; s < steps; s++) {
        grid.sync();
        to[i] = (from[(i + 65) % n] + 2 * from[(i + n - 1) % n]) % 1000;
        int *t = from; from = to; to = t;
    }
}
__global__ void bigTiles() {
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<64>(block);
    int t = block.thread_rank(), sum = cg::reduce(tile, t, cg::plus<int>());
    tile.sync();
    out[t] = sum * 1000 + tile.shfl(t, 40) + tile.any(t == 100) * 500 + tile.meta_group_rank();
}
__global__ void coalesced() {
    int t = threadIdx.x;
    out[t] = -1;
    __syncwarp();
    if (t % 3 == 1) {
        auto group = cg::coalesced_threads();
        out[t] = group.size() * 100000 + group.shfl_down(t, 1) * 1000 + cg::inclusive_scan(group, t) + group.shfl_up(0, 1);
    }
}
__global__ void labelled() {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int t = warp.thread_rank();
    auto same = cg::labeled_partition(warp, t % 5);
    auto odd = cg::binary_partition(warp, t & 1);
    out[t] = cg::reduce(same, t, cg::less<int>()) * 100000 + same.thread_rank() * 10000 + __popc(odd.ballot(t > 20)) * 1000 + cg::reduce(odd, t, cg::bit_xor<int>()) + same.size() * 100;
}
__device__ int rotate(cg::thread_group g, int *scratch, int v) {
    scratch[g.thread_rank()] = v;
    cg::sync(g);
    return scratch[(g.thread_rank() + 1) % g.size()];
}
__global__ void smallTiles() {
    __shared__ int scratch[32];
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    int t = block.thread_index().x;
    float2 pair = tile.shfl_down(make_float2(t, -t), 3);
    out[t] = rotate(cg::tiled_partition(block, 4), scratch + t / 4 * 4, t) * 100000 + (int)pair.x * 1000 + tile.match_any(t / 2) + cg::exclusive_scan(tile, t) + cg::this_thread().size();
}
__global__ void copies() {
    __shared__ int staged[64], piped[32];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, (const int *)a, sizeof staged);
    cg::wait(block);
    __pipeline_memcpy_async(&piped[threadIdx.x], &b[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = staged[63 - threadIdx.x] + piped[threadIdx.x];
}

int main() {
    int steps = 10;
    void *args[] = {&steps};
    cudaLaunchCooperativeKernel((void *)diffuse, 6, 64, args);
    show("grid", a, N, 29);
    bigTiles<<<1, 128>>>(); show("big tiles", out, 128, 21);
    coalesced<<<1, 32>>>(); show("coalesced", out, 32);
    labelled<<<1, 32>>>(); show("labelled", out, 32);
    smallTiles<<<1, 32>>>(); show("small tiles", out, 32);
    copies<<<1, 32>>>(); show("copies", out, 32);
    return 0;
}
