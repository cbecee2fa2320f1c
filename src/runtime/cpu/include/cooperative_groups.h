/* Cooperative groups: the grid, the block, tiles of a block, and lanes that happen to be together.
 */
#ifndef JC_COOPERATIVE_GROUPS_H
#define JC_COOPERATIVE_GROUPS_H

#include "jc/group_tiles.h"

namespace cooperative_groups
{

namespace __v1
{

class thread_block : public thread_group
{
public:
    struct arrival_token {
    };

    JC_MEMBER thread_block() : thread_group(block_kind, blockDim.x * blockDim.y * blockDim.z) {}

    JC_MEMBER static void sync(int line = __builtin_LINE()) { jc_barrier(line); }
    JC_MEMBER static unsigned thread_rank() { return details::rank_in_block(); }
    JC_MEMBER static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    JC_MEMBER static unsigned size() { return num_threads(); }
    JC_MEMBER static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    JC_MEMBER static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    JC_MEMBER static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    JC_MEMBER static dim3 group_dim() { return dim_threads(); }

    /* Waiting for everyone's wait is waiting for their arrival, and a little more. */
    JC_MEMBER arrival_token barrier_arrive() const { return arrival_token(); }
    JC_MEMBER void barrier_wait(arrival_token &&, int line = __builtin_LINE()) const
    {
        jc_barrier(line);
    }
};

} // namespace __v1

class grid_group : public thread_group
{
public:
    struct arrival_token {
    };

    JC_MEMBER grid_group() : thread_group(grid_kind, 0) {}

    JC_MEMBER bool is_valid() const { return jc_grid_is_cooperative(); }
    JC_MEMBER static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    JC_MEMBER static dim3 group_dim() { return dim_blocks(); }
    JC_MEMBER static dim3 block_index() { return thread_block::group_index(); }
    JC_MEMBER static unsigned long long block_rank() { return details::rank_of_block(); }
    JC_MEMBER static unsigned long long num_blocks() { return details::blocks_in_grid(); }

    JC_MEMBER static dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }

    JC_MEMBER static dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }

    JC_MEMBER arrival_token barrier_arrive() const { return arrival_token(); }
    JC_MEMBER void barrier_wait(arrival_token &&) const { jc_grid_barrier(); }
};

/* Large tiles need no memory of the program's here. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
    char unused;
};

JC_INLINE thread_block this_thread_block()
{
    return thread_block();
}
JC_INLINE grid_group this_grid()
{
    return grid_group();
}
JC_INLINE thread_block_tile<1> this_thread()
{
    return thread_block_tile<1>(0, 1);
}
JC_INLINE coalesced_group coalesced_threads()
{
    return coalesced_group(jc_active_mask(), 0, 1);
}

template <unsigned MaxBlockSize>
JC_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &)
{
    return thread_block();
}

template <unsigned Size, class Parent>
JC_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return thread_block_tile<Size, Parent>(parent.thread_rank() / Size,
                                           (parent.size() + Size - 1) / Size);
}

JC_INLINE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    unsigned tile = parent.thread_rank() / size, lanes = 0;

    for (unsigned rank = tile * size; rank < (tile + 1) * size && rank < parent.size(); rank++)
        lanes |= 1u << details::nth_lane(parent.get_mask(), rank);
    return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

JC_INLINE thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    if (size == 0 || size > 32 || (size & (size - 1)) != 0)
        jc_kernel_fault(
            cudaErrorLaunchFailure,
            "a tile whose size is chosen at run time has 1, 2, 4, 8, 16 or 32 threads, not %u",
            size);
    if (parent.get_mask())
        return tiled_partition(coalesced_group(parent.get_mask(), 0, 1), size);
    return coalesced_group(details::tile_lanes(size), 0, 1);
}

template <class Group, class Label>
JC_INLINE coalesced_group labeled_partition(const Group &group, Label label)
{
    return coalesced_group(jc_match_any(group.get_mask(), jc_cpu::bits_of(label)), 0, 1);
}

template <class Group>
JC_INLINE coalesced_group binary_partition(const Group &group, bool predicate)
{
    return coalesced_group(jc_match_any(group.get_mask(), predicate), predicate, 2);
}

template <class Group> JC_INLINE void sync(const Group &group, int line = __builtin_LINE())
{
    group.sync(line);
}
template <class Group> JC_INLINE unsigned long long thread_rank(const Group &group)
{
    return group.thread_rank();
}
template <class Group> JC_INLINE unsigned long long group_size(const Group &group)
{
    return group.size();
}

template <class Group, class Function, class... Argument>
JC_INLINE void invoke_one(const Group &group, Function &&function, Argument &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Argument &&>(arguments)...);
}

template <class Group, class Function, class... Argument>
JC_INLINE auto invoke_one_broadcast(const Group &group, Function &&function,
                                    Argument &&...arguments)
    -> decltype(group.shfl(function(arguments...), 0))
{
    decltype(group.shfl(function(arguments...), 0)) result = {};

    if (group.thread_rank() == 0)
        result = function(static_cast<Argument &&>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups

#endif
