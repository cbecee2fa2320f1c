/* Theoretical occupancy. */
#include "report/occupancy.h"

#include "base/alloc.h"

#include <limits.h>
#include <stdbool.h>

enum { WARP = 32, PARTITIONS = 4, REGISTERS_PER_PARTITION = 16384, REGISTER_GRAIN = 256 };

static const struct multiprocessor {
    int arch, warps, blocks, shared_kib;
} multiprocessors[] = {
    {50, 64, 32, 64},   {52, 64, 32, 96},   {60, 64, 32, 64},   {61, 64, 32, 96},
    {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},   {80, 64, 32, 164},
    {86, 48, 16, 100},  {87, 48, 16, 164},  {89, 48, 24, 100},  {90, 64, 32, 228},
    {100, 64, 32, 228}, {103, 64, 32, 228}, {110, 48, 24, 228}, {120, 48, 24, 100},
    {121, 48, 24, 100},
};

static long long round_up(long long value, long long grain)
{
    return (value + grain - 1) / grain * grain;
}

static struct occupancy occupancy_on(const struct multiprocessor *processor, long long warps,
                                     long long registers, long long shared)
{
    /* From sm_80 on, the driver takes 1 KiB for each block. */
    long long block_shared =
        processor->arch >= 80 ? round_up(shared + 1024, 128) : round_up(shared, 256);
    long long warp_registers = round_up((registers > 0 ? registers : 1) * WARP, REGISTER_GRAIN);
    long long by_registers = REGISTERS_PER_PARTITION / warp_registers * PARTITIONS / warps;
    long long blocks = processor->warps / warps;
    const char *limit = "block size";

    if (processor->blocks < blocks)
        blocks = processor->blocks;
    if (by_registers < blocks) {
        blocks = by_registers;
        limit = "registers";
    }
    if (block_shared > 0 && processor->shared_kib * 1024 / block_shared < blocks) {
        blocks = processor->shared_kib * 1024 / block_shared;
        limit = "shared memory";
    }
    return (struct occupancy){(double)(blocks * warps) / processor->warps,
                              blocks * warps == processor->warps ? "" : limit};
}

struct occupancy occupancy_of(int arch, long long threads, long long registers, long long shared)
{
    bool is_possible = threads > 0 && threads < INT_MAX && registers < INT_MAX && shared < INT_MAX;

    for (size_t i = 0; i < COUNT_OF(multiprocessors) && is_possible; i++)
        if (multiprocessors[i].arch == arch)
            return occupancy_on(&multiprocessors[i], (threads + WARP - 1) / WARP, registers,
                                shared);
    return (struct occupancy){-1, ""};
}
