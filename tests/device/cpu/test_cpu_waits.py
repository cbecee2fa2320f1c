"""The executor's short cuts through a wait change nothing that a program can see."""

import os
import platform

import pytest
from client import CPU, cli

pytestmark = pytest.mark.slow


def output_of(source, folder, *options):
    (folder / "a.cu").write_text(source)
    done = cli("run", *options, folder / "a.cu", env=CPU)
    assert done.returncode == 0 and "Warning:" not in done.stderr, done.stderr
    return done.stdout


# Through a pointer, each wait is the runtime's own function, which takes no short cut.
SCRIPTS = r"""#include <cstdio>
#include <initializer_list>
struct Waits {
    decltype(&jc_barrier) barrier = jc_barrier;
    decltype(&jc_shuffle) shuffle = jc_shuffle;
    decltype(&jc_ballot) ballot = jc_ballot;
};
__managed__ unsigned trace;

__device__ unsigned mix(unsigned a, unsigned b) {
    a = (a ^ b) * 0x9E3779B1u;
    return a ^ a >> 15;
}
__global__ void follow(unsigned seed, bool is_plain, Waits plain) {
    unsigned me = threadIdx.y * blockDim.x + threadIdx.x, lane = me % 32, value = me;
    for (unsigned step = 0; step < 24; step++) {
        unsigned all = mix(seed, step), ours = mix(all, me / 32), mine = mix(all, me + 99);
        unsigned splits[] = {~0u, ~0u, 0xffff, 0xff00ff0, mix(ours, 1)};
        unsigned split = splits[ours / 8 % 5], mask = split >> lane & 1 ? split : ~split;
        if (all % 3 == 0)
            is_plain ? plain.barrier(1) : jc_barrier(1);
        else if (ours % 8 < 3 && (mask == split || ours & 256))
            value += is_plain ? plain.shuffle(mask, value, JC_SHUFFLE_XOR, 5, 32)
                              : __shfl_xor_sync(mask, value, 5);
        else if (ours % 8 == 3)
            value += is_plain ? plain.ballot(mask, mine & 1) : __ballot_sync(mask, mine & 1);
        else if (ours % 8 == 4 && mine % 4 == 0)
            value += __activemask();
        else if (ours % 8 == 5 && mine % 16 == 0)
            for (int i = 0; i < 8; i++) __nanosleep(1);
        else if (ours % 8 == 6 && seed % 2 && mine % 8 == 0)
            return;
        trace = mix(mix(trace, value), threadIdx.y * blockDim.x + threadIdx.x);
    }
}
int main() {
    int differences = 0, traced = 0;
    for (unsigned seed = 0; seed < 600; seed++) {
        unsigned traces[2];
        for (bool is_plain : {false, true}) {
            trace = 1;
            follow<<<1, dim3(1 + seed % 40, 1 + seed % 7)>>>(seed, is_plain, Waits());
            cudaDeviceSynchronize();
            traces[is_plain] = trace;
        }
        differences += traces[0] != traces[1];
        traced += trace != 1;
    }
    printf("%d differ\n", traced > 500 ? differences : -1);
}"""


def test_threads_run_in_the_same_order_with_relays_and_without(tmp_path):
    assert output_of(SCRIPTS, tmp_path, "--no-check") == "0 differ\n"


# It might keep there a variable whose every use it sees, or use a register that only AVX-512 has.
KEPT = r"""#include <cstdio>
__managed__ int wrong;

__device__ __noinline__ void meet() { __syncthreads(); }
__global__ void take_turns() {
    static int turn;
    for (int i = 0; i < 4; i++) {
        if (threadIdx.x == i) turn = i;
        meet();
        if (turn != i) wrong = 1;
        meet();
    }
}
#pragma GCC push_options
#pragma GCC target("avx512f")
__device__ __noinline__ float keep(float x) {
    float square = x * x;
    __asm__ volatile("" : "+v"(square) : : "memory");
    __syncthreads();
    return square + x;
}
#pragma GCC pop_options
__global__ void hold() { if (keep(threadIdx.x) != threadIdx.x * (threadIdx.x + 1)) wrong = 2; }
int main() {
    take_turns<<<1, 4>>>();
    if (__builtin_cpu_supports("avx512f")) hold<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("%d\n", wrong);
}"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has relays")
def test_the_compiler_keeps_nothing_in_a_register_across_a_barrier(tmp_path):
    assert output_of(KEPT, tmp_path, "--no-check") == "0\n"


# Small frames take turns on common stacks. After large ones, further blocks get their own.
RESIDENT = """#include <cooperative_groups.h>
#include <cstdio>
#include <initializer_list>

const int blocks = 32, threads = 256;

struct State {
    int arrived, flags[blocks], latest, wrong;
};

template <int Count> __global__ void meet(State *s)
{
    __shared__ int ours, is_seen;
    auto grid = cooperative_groups::this_grid();
    int me = grid.thread_rank(), own[Count];
    for (int i = 0; i < Count; i++)
        own[(i + me) % Count] = me + i;
    if (threadIdx.x == 0) {
        ours = blockIdx.x;
        atomicAdd(&s->arrived, 1);
        while (atomicAdd(&s->arrived, 0) < blocks) {}
    }
    grid.sync();

    // A wait that never comes back to the same address twice running.
    if (threadIdx.x == 5) {
        atomicExch(&s->flags[blockIdx.x], 1);
        for (int raised = 0; raised < blocks && blockIdx.x % 12 == 0;) {
            raised = 0;
            for (int &flag : s->flags)
                raised += atomicAdd(&flag, 0);
        }
    }
    grid.sync();

    // And one that the whole block takes part in.
    if (me == blocks * threads - 1)
        atomicExch(&s->latest, 1);
    do {
        __syncthreads();
        if (threadIdx.x == 0)
            is_seen = blockIdx.x % 12 || atomicAdd(&s->latest, 0);
        __syncthreads();
    } while (!is_seen);
    grid.sync();

    if (ours != blockIdx.x || own[(Count - 1 + me) % Count] != me + Count - 1 ||
        __shfl_xor_sync(~0u, me, 1) != (me ^ 1))
        atomicAdd(&s->wrong, 1);
}

int main()
{
    State *dev, host;
    void *arguments[] = {&dev};
    int bad = 0;
    cudaMalloc(&dev, sizeof host);
    for (auto kernel : {meet<3>, meet<200>, meet<3>}) {
        cudaMemset(dev, 0, sizeof host);
        bad += cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments) != cudaSuccess;
        bad += cudaMemcpy(&host, dev, sizeof host, cudaMemcpyDeviceToHost) != cudaSuccess;
        bad += host.wrong || host.arrived != blocks;
    }
    puts(bad ? "wrong" : "ok");
    return bad != 0;
}"""


@pytest.fixture
def two_cores():
    """On more, a grid of this size would have a stack for every thread."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:2])
    yield
    os.sched_setaffinity(0, allowed)


@pytest.mark.usefixtures("two_cores")
@pytest.mark.parametrize("options", [[], ["--no-check"]], ids=["checked", "unchecked"])
def test_resident_blocks_keep_their_state_and_can_wait_for_each_other(tmp_path, options):
    assert output_of(RESIDENT, tmp_path, *options) == "ok\n"


IN_TURN = r"""#include <cstdio>
#include <dirent.h>
__device__ volatile unsigned turn;
__global__ void chain() {
    while (turn != blockIdx.x) {}
    for (long long end = clock64() + 250000; clock64() < end;) {}
    turn = blockIdx.x + 1;
}
int main() {
    chain<<<2100, 1>>>();
    cudaDeviceSynchronize();
    int entries = 0;
    for (DIR *threads = opendir("/proc/self/task"); readdir(threads);) entries++;
    printf("%d", entries - 2);
}"""


@pytest.mark.usefixtures("two_cores")
def test_blocks_that_wait_for_earlier_ones_get_no_workers_of_their_own(tmp_path):
    """One for each core, and the one that watches a launch's progress."""
    assert int(output_of(IN_TURN, tmp_path)) <= 3
