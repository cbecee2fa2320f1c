/* Theoretical occupancy. */
#include "report/occupancy.h"

#include "runtime/common/arch_table.h"

#include <limits.h>
#include <stdbool.h>

enum { WARP = 32, PARTITIONS = 4, REGISTERS_PER_PARTITION = 16384, REGISTER_GRAIN = 256 };

static long long round_up(long long value, long long grain)
{
    return (value + grain - 1) / grain * grain;
}

static struct occupancy occupancy_on(const struct jc_arch *processor, long long warps,
                                     long long registers, long long shared)
{
    long long block_shared =
        round_up(shared + jc_arch_reserved_shared(processor), processor->number >= 80 ? 128 : 256);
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
    const struct jc_arch *processor = jc_arch_find(arch);

    if (!is_possible || !processor || !processor->warps)
        return (struct occupancy){-1, ""};
    return occupancy_on(processor, (threads + WARP - 1) / WARP, registers, shared);
}
