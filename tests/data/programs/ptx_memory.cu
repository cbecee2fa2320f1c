// Inline PTX that touches memory or other threads, and the ways in which asm stands in C++.
#include <initializer_list>
#include <cstdio>

typedef unsigned long long u64;
const unsigned ALL = 0xffffffff;

__managed__ u64 seen[256];
__managed__ __align__(16) unsigned words[1024];
__constant__ unsigned table[4] = {11, 22, 33, 44};

__device__ unsigned shared_address(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

__device__ __noinline__ void note(u64 value)
{
    seen[threadIdx.x] = (seen[threadIdx.x] ^ value) * 0x9e3779b97f4a7c15 + 1;
}

void report(const char *name)
{
    cudaError_t status = cudaDeviceSynchronize();
    u64 sum = 0;

    for (u64 &value : seen) {
        sum = (sum ^ value ^ value >> 32) * 1000003;
        value = 0;
    }
    for (unsigned i = 0; i < 1024; i++) {
        sum = (sum ^ words[i]) * 1000003;
        words[i] = i * 0x9e3779b9u;
    }
    printf("%-16s %s %016llx\n", name, cudaGetErrorName(status), sum);
}

template <class T, int Step> __device__ T advance(T value)
{
    if (value % 2)
        asm("add.u32 %0, %0, %1;" : "+r"(value) : "n"(Step * 2));
    else
        asm(R"ptx(
            {   // a comment; with a semicolon
                .reg .u32 t;  /* and another */
                { .reg .u32 t; mov.u32 t, 99; }
                mul.lo.u32 t, %0, %1;
                mov.u32 %0, t;
            })ptx" : "+r"(value) : "n"(Step));
    return value;
}

__global__ void statements()
{
    unsigned i = threadIdx.x, pair[2] = {i, 5}, *next = pair, low, high, kept = 7;
    float x = i;

    note(advance<unsigned, 3>(i) + advance<int, -4>(i));
    asm("add.u32 %0, %1, %1;" : "=r"(*next++) : "r"(i++));
    note(pair[0] + 100 * i + 10000 * (next - pair));
    asm("{ .reg .b32 t; mov.b32 t, %2; mov.b32 %0, %3; mov.b32 %1, t; }"
        : "=r"(pair[0]), "=r"(pair[1]) : "r"(pair[0]), "r"(pair[1]));
    note(pair[0] * 1000 + pair[1]);
    asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(i << 27), "r"(0xc0000000));
    __syncthreads();
    asm volatile("addc.u32 %0, %1, 0;" : "=r"(high) : "r"(i));
    note((u64)high << 32 | low);
    asm volatile("{ .reg .pred odd;");
    asm volatile("setp.ne.u32 odd, %0, 0;" ::"r"(i % 2));
    __syncthreads();
    asm volatile("@!odd mov.u32 %0, 070; }" : "+r"(kept));
    note(kept);
    asm volatile("// nothing");
    asm volatile("" : "+f"(x));
    [&] { asm("mul.f32 %0, %0, 0f40200000;" : "+f"(x)); }();
    for (int turn = 0; turn < 3; turn++) {
        asm volatile(".pragma \"nounroll\";");
        note((u64)x + turn);
    }
    if (i > 40)
        asm volatile("exit;");
    note(1);
}

#define SPECIAL(name) ({ unsigned value; asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); value; })

__global__ void special_registers()
{
    unsigned number = threadIdx.x + 8 * threadIdx.y + 32 * threadIdx.z;
    u64 before, after;

    if (blockIdx.y != 2)
        return;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(before));
    unsigned values[] = {
        SPECIAL("tid.x"), SPECIAL("tid.y"), SPECIAL("tid.z"), SPECIAL("ntid.y"), SPECIAL("ctaid.y"),
        SPECIAL("nctaid.y"), SPECIAL("laneid"), SPECIAL("lanemask_eq"), SPECIAL("lanemask_le"),
        SPECIAL("lanemask_lt"), SPECIAL("lanemask_ge"), SPECIAL("lanemask_gt"),
        SPECIAL("dynamic_smem_size"), SPECIAL("total_smem_size") >= 200,
        SPECIAL("smid") < SPECIAL("nsmid"), SPECIAL("warpid") < SPECIAL("nwarpid")};
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(after));
    for (unsigned value : values)
        seen[number] = seen[number] * 31 + value + (after >= before);
}

__global__ void loads_and_stores()
{
    __shared__ __align__(16) unsigned tile[128];
    extern __shared__ __align__(16) unsigned dynamic[];
    unsigned i = threadIdx.x, a, b, c, d, *mine = words + 4 * i, own = i;
    u64 wide, other, policy;
    unsigned short half;

    asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(mine));
    asm("ld.global.nc.L1::no_allocate.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(mine));
    asm volatile("st.shared.v4.b32 [%0], {%4, %3, %2, %1};" ::"r"(shared_address(tile + 4 * i)),
                 "r"(a), "r"(b), "r"(c), "r"(d) : "memory");
    asm volatile("st.volatile.shared::cta.u32 [%0+-4], %1;" ::"r"(shared_address(dynamic + i + 1)),
                 "r"(a ^ d) : "memory");
    asm volatile("bar.sync 0;" ::: "memory");
    note(tile[127 - i] + dynamic[31 - i]);
    asm volatile("ld.shared.v2.s8 {%0, %1}, [%2+%3];"
                 : "=r"(a), "=r"(b) : "r"(shared_address(tile + i)), "n"(2));
    note((u64)a << 32 | b);
    asm volatile("ld.global.L2::cache_hint.s16 %0, [%1+2], %2;" : "=l"(wide) : "l"(mine), "l"(policy));
    asm volatile("ld.global.cg.u8 %0, [%1+3];" : "=h"(half) : "l"(mine));
    note(wide + half);
    asm volatile("ld.const.u32 %0, [%1];" : "=r"(a) : "l"(__cvta_generic_to_constant(table + i % 4)));
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(wide), "=l"(other) : "l"(mine));
    asm volatile("{ .reg .b128 t; mov.b128 t, {%2, %1}; st.release.sys.b128 [%0+1024], t; }"
                 ::"l"(mine), "l"(wide + a), "l"(other) : "memory");
    asm volatile("st.global.cs.v2.u16 [%0+2048], {%1, 5};" ::"l"(mine), "h"(half) : "memory");
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %2, 9; mov.b32 %0, 0; @p ld.global.b32 {%0}, [%1]; }"
                 : "=r"(a) : "l"(i < 9 ? mine : nullptr), "r"(i));
    note(a);
    asm volatile("{ .reg .u64 t; cvta.to.shared.u64 t, %1; add.u64 t, t, 4; cvta.shared.u64 t, t;"
                 " ld.u32 %0, [t]; }" : "=r"(a) : "l"(tile + i) : "memory");
    note(a);
    note(shared_address(tile + i) - shared_address(tile) + shared_address(dynamic) % 16);
    note(__cvta_shared_to_generic(shared_address(dynamic + i)) == dynamic + i);
    note(shared_address(tile) < 1 << 24 && shared_address(dynamic) < 1 << 24);

    const void *places[] = {mine, tile, dynamic, table, &own};
    for (const void *place : places) {
        asm("{ .reg .pred p; isspacep.global p, %1; selp.u32 %0, 1, 0, p;"
            " isspacep.shared p, %1; @p or.b32 %0, %0, 2; isspacep.local p, %1; @p or.b32 %0, %0, 4; }"
            : "=r"(a) : "l"(place));
        note(place == table ? a & 6 : a);
    }
}

#define RED(name, at, letter, value) asm volatile(name " [%0], %1;" ::"l"(words + at), letter(value) : "memory")

__global__ void atomics()
{
    __shared__ unsigned counter;
    unsigned i = threadIdx.x, mixed = i * 0x9e3779b9u, old, *own = words + 256 + 4 * i;
    u64 low, high;

    if (i == 0)
        words[16] = words[17] = words[18] = words[20] = words[21] = words[22] = counter = 0;
    __syncthreads();
    RED("red.global.add.u32", 0, "r", mixed);
    RED("red.relaxed.gpu.min.s32", 1, "r", mixed);
    RED("red.release.sys.global.max.u32", 2, "r", mixed);
    RED("red.xor.b32", 3, "r", mixed);
    RED("red.add.u64", 4, "l", (u64)mixed << 20);
    RED("red.max.s64", 6, "l", (u64)mixed << 32);
    RED("red.inc.u32", 8, "r", 9);
    RED("red.dec.u32", 9, "r", 9);
    RED("red.add.f32", 16, "f", (float)i);
    RED("red.add.noftz.f16x2", 17, "r", 0x3c004000);
    RED("red.add.noftz.bf16", 18, "h", (unsigned short)0x3f80);
    asm volatile("red.global.add.v2.f32 [%0], {%1, 0f40000000};" ::"l"(words + 20), "f"(i * 0.5f));
    asm volatile("red.shared.add.u32 [%0], 3;" ::"r"(shared_address(&counter)) : "memory");
    asm volatile("membar.gl; fence.acq_rel.cta; barrier.sync 0;" ::: "memory");
    note(counter);
    asm volatile("atom.add.acq_rel.gpu.s32 %0, [%1], -3;" : "=r"(old) : "l"(own) : "memory");
    note(old);
    asm volatile("atom.global.and.b32 %0, [%1], %2;" : "=r"(old) : "l"(own), "r"(mixed) : "memory");
    note(old);
    asm volatile("atom.cas.b32 %0, [%1], %2, 77;" : "=r"(old) : "l"(own), "r"(old & mixed & ~1) : "memory");
    note(old);
    asm volatile("atom.acquire.cta.exch.b32 %0, [%1+4], %2;" : "=r"(old) : "l"(own), "r"(i) : "memory");
    note(old);
    asm volatile("{ .reg .b128 d, v; mov.b128 v, {%3, %3}; atom.exch.b128 d, [%2], v;"
                 " atom.cas.b128 v, [%2], v, d; atom.cas.b128 d, [%2], v, v; mov.b128 {%0, %1}, d; }"
                 : "=l"(low), "=l"(high) : "l"(own), "l"((u64)i) : "memory");
    note(low + 3 * high);
}

// Each block waits for the one before it, as in a scan with look-back. A pair must arrive whole.
__global__ void look_back(u64 *pairs, unsigned *data)
{
    u64 flag = 1, sum = 0;

    if (blockIdx.x > 0) {
        do
            asm volatile("ld.acquire.gpu.v2.u64 {%0, %1}, [%2];"
                         : "=l"(flag), "=l"(sum) : "l"(pairs + 2 * blockIdx.x - 2) : "memory");
        while (!flag);
        sum += data[blockIdx.x - 1];
    }
    seen[blockIdx.x] = sum;
    data[blockIdx.x] = blockIdx.x * blockIdx.x;
    asm volatile("st.release.gpu.v2.u64 [%0], {1, %1};" ::"l"(pairs + 2 * blockIdx.x), "l"(sum) : "memory");
}

#define SHUFFLE(mode, operand, limits)                                                             \
    asm volatile("{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; @p neg.s32 %0, %0; }" \
                 : "=r"(got) : "r"(value), "r"(operand), "r"(limits));                             \
    note(got)

__global__ void warps()
{
    unsigned lane = threadIdx.x % 32, value = threadIdx.x * 7 + 1, got, other;

    for (unsigned limits : {0x1fu, 0u, 0x181fu, 0x1800u, 0x0bu, 0x1c02u}) {
        SHUFFLE("up", 3, limits);
        SHUFFLE("down", 37, limits);
        SHUFFLE("bfly", 9, limits);
        SHUFFLE("idx", value, limits);
    }
    asm volatile("{ .reg .pred p, q; setp.gt.u32 p, %2, 100; vote.sync.ballot.b32 %0, !p, -1;"
                 " vote.sync.any.pred q, p, -1; selp.u32 %1, 1, 0, q;"
                 " vote.sync.all.pred q, p, -1; @q add.u32 %1, %1, 2;"
                 " vote.sync.uni.pred q, p, -1; @q add.u32 %1, %1, 4; }"
                 : "=r"(got), "=r"(other) : "r"(value));
    note((u64)got << 32 | other);
    asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(got) : "l"((u64)(value % 5) << 40), "r"(ALL));
    note(got);
    asm volatile("{ .reg .pred p; match.all.sync.b32 %0|p, %1, -1; @!p mov.b32 %0, 5; }"
                 : "=r"(got) : "r"(threadIdx.x / 40));
    note(got);
    asm volatile("redux.sync.min.s32 %0, %2, %3; redux.sync.xor.b32 %1, %2, %3;"
                 : "=&r"(got), "=r"(other) : "r"(value - 99), "r"(lane < 12 ? 0xfff : ~0xfff));
    note((u64)got << 32 | other);
    asm volatile("{ .reg .pred p; elect.sync %0|p, -1; selp.u32 %1, 1, 0, p; }" : "=r"(got), "=r"(other));
    note(other == (got == lane));
    asm volatile("nanosleep.u32 20; bar.warp.sync -1;");
    if (lane % 3 == 0) {
        asm volatile("activemask.b32 %0;" : "=r"(got));
        note(got);
    }
}

// Warp 0 produces and warp 1 consumes, while warps 2 and 3 keep to a barrier of their own.
__global__ void named_barriers()
{
    __shared__ unsigned box[32], pair[64];
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32, count;

    for (unsigned turn = 0; turn < 5; turn++) {
        if (warp == 0) {
            box[lane] = turn * 100 + lane;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else if (warp == 1) {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            note(box[31 - lane]);
            asm volatile("barrier.cta.arrive.aligned 2, 64;" ::: "memory");
        } else {
            pair[threadIdx.x - 64] = turn + threadIdx.x;
            asm volatile("barrier.sync %0, %1;" ::"r"(3), "r"(64) : "memory");
            asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 80; bar.red.popc.u32 %0, 3, 64, p; }"
                         : "=r"(count) : "r"(pair[127 - threadIdx.x]) : "memory");
            note(count);
        }
    }
    asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 70; bar.red.and.pred q, 0, p; selp.u32 %0, 1, 0, q;"
                 " barrier.red.or.pred q, 5, !p; @q add.u32 %0, %0, 2; }"
                 : "=r"(count) : "r"(threadIdx.x));
    note(count);
}

__device__ void wait_for_phase(unsigned barrier, unsigned parity)
{
    asm volatile("{ .reg .pred done;\n"
                 "WAIT: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@done bra.uni DONE; bra.uni WAIT;\n"
                 "DONE: }" ::"r"(barrier), "r"(parity) : "memory");
}

__global__ void mbarriers()
{
    __shared__ u64 objects[3];
    __shared__ __align__(16) unsigned box[128];
    unsigned full = shared_address(objects), empty = full + 8, other = full + 16, i = threadIdx.x, done;
    u64 state;

    if (i == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 32; mbarrier.init.shared.b64 [%0+8], 32;"
                     "mbarrier.init.b64 [%1], 9;" ::"r"(full), "l"(objects + 2) : "memory");
    __syncthreads();
    for (unsigned turn = 0; turn < 4; turn++) {
        if (i >= 32) {
            wait_for_phase(empty, turn % 2 ^ 1);
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                         "cp.async.mbarrier.arrive.noinc.shared.b64 [%2];"
                         ::"r"(shared_address(box + 4 * (i - 32))), "l"(words + 4 * i + 128 * turn), "r"(full)
                         : "memory");
        } else {
            wait_for_phase(full, turn % 2);
            note(box[127 - 3 * i]);
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(empty) : "memory");
        }
    }
    if (i != 0)
        return;
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(state) : "r"(other));
    asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 3;" : "=l"(state) : "r"(other));
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(done) : "l"(state));
    note(done);
    for (int arrival = 0; arrival < 12; arrival++) {
        asm volatile("{ .reg .pred p; .reg .b64 state; mbarrier.arrive.shared.b64 state, [%1];"
                     " mbarrier.test_wait.shared.b64 p, [%1], state; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(other));
        note(done);
    }
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(other));
}

__global__ void async_copies()
{
    __shared__ __align__(16) unsigned stages[3][128];
    unsigned i = threadIdx.x;

    for (unsigned turn = 0; turn < 6; turn++) {
        unsigned to = shared_address(stages[turn % 3] + 4 * i);
        const unsigned *from = words + 128 * turn + 4 * i;

        if (turn == 0)
            asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(i % 17));
        else if (turn == 1)
            asm volatile("{ .reg .pred p; setp.gt.u32 p, %2, 20; cp.async.ca.shared.global [%0], [%1], 16, p; }"
                         ::"r"(to), "l"(from), "r"(i));
        else if (turn < 5)
            asm volatile("cp.async.ca.shared.global [%0], [%1], 8; cp.async.ca.shared.global [%0+8], [%1+12], 4;"
                         "cp.async.ca.shared::cta.global [%0+12], [%1+8], %2, %2;" ::"r"(to), "l"(from), "n"(4));
        asm volatile("cp.async.commit_group; cp.async.wait_group 1;" ::: "memory");
        __syncthreads();
        for (unsigned part = 0; turn > 0 && part < 4; part++)
            note(stages[(turn - 1) % 3][32 * part + 31 - i]);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
}

int main()
{
    u64 *pairs;

    cudaMalloc(&pairs, 4096);
    cudaMemset(pairs, 0, 4096);
    report("start");
    statements<<<1, 64>>>();
    report("statements");
    special_registers<<<dim3(1, 3), dim3(8, 4, 3), 200>>>();
    report("special");
    loads_and_stores<<<1, 32, 128>>>();
    report("loads, stores");
    atomics<<<1, 96>>>();
    report("atomics");
    look_back<<<24, 1>>>(pairs, (unsigned *)(pairs + 256));
    report("look-back");
    warps<<<1, 64>>>();
    report("warps");
    named_barriers<<<1, 128>>>();
    report("named barriers");
    mbarriers<<<1, 64>>>();
    report("mbarriers");
    async_copies<<<1, 32>>>();
    report("cp.async");
    cudaFree(pairs);
}
