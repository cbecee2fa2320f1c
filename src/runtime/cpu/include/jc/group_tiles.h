/* The generic cooperative group, and the groups whose threads can exchange values. */
#ifndef JC_GROUP_TILES_H
#define JC_GROUP_TILES_H

#include "../cuda_runtime.h"

namespace cooperative_groups
{
namespace details
{

JC_INLINE unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
JC_INLINE unsigned long long rank_of_block()
{
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
JC_INLINE unsigned long long blocks_in_grid()
{
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
}

/* The lanes of the caller's tile of `size` threads. */
JC_INLINE unsigned tile_lanes(unsigned size)
{
    return size >= 32 ? ~0u : ((1u << size) - 1) << (rank_in_block() % 32 / size * size);
}

JC_INLINE unsigned nth_lane(unsigned lanes, unsigned rank)
{
    for (; rank > 0; rank--)
        lanes &= lanes - 1;
    return lanes ? __builtin_ctz(lanes) : 0;
}

/* Turns a set of lanes into a set of ranks among `members`. */
JC_INLINE unsigned ranks_of(unsigned lanes, unsigned members)
{
    unsigned ranks = 0;

    for (unsigned rank = 0; members; members &= members - 1, rank++)
        ranks |= (lanes >> __builtin_ctz(members) & 1) << rank;
    return ranks;
}

} // namespace details

class thread_group
{
protected:
    enum Kind { lanes_kind, warps_kind, block_kind, grid_kind };

    JC_MEMBER thread_group(Kind kind, unsigned size, unsigned lanes = 0)
        : m_kind(kind), m_size(size), m_lanes(lanes)
    {
    }

    Kind m_kind;
    unsigned m_size;
    unsigned m_lanes; /* 0 unless the group lies within a warp */

public:
    JC_MEMBER void sync(int line = __builtin_LINE()) const
    {
        if (m_kind == lanes_kind)
            jc_warp_sync(m_lanes);
        else if (m_kind == warps_kind)
            jc_warps_barrier(m_size / 32);
        else if (m_kind == block_kind)
            jc_barrier(line);
        else
            jc_grid_barrier();
    }

    JC_MEMBER unsigned long long num_threads() const
    {
        return m_kind == grid_kind
                   ? details::blocks_in_grid() * blockDim.x * blockDim.y * blockDim.z
                   : m_size;
    }

    JC_MEMBER unsigned long long thread_rank() const
    {
        unsigned rank = details::rank_in_block();

        if (m_kind == lanes_kind)
            return __builtin_popcount(m_lanes & ((1u << rank % 32) - 1));
        if (m_kind == grid_kind)
            return details::rank_of_block() * blockDim.x * blockDim.y * blockDim.z + rank;
        return rank % m_size;
    }

    JC_MEMBER unsigned long long size() const { return num_threads(); }
    JC_MEMBER unsigned get_mask() const { return m_lanes; }
};

namespace details
{

/* What tiles and coalesced groups share. `Capacity` is the most threads that it can have. */
template <unsigned Capacity> class exchanging_group : public thread_group
{
    unsigned m_meta_rank, m_meta_size;

protected:
    JC_MEMBER exchanging_group(unsigned size, unsigned lanes, unsigned meta_rank,
                               unsigned meta_size)
        : thread_group(Capacity > 32 ? warps_kind : lanes_kind, size, lanes),
          m_meta_rank(meta_rank), m_meta_size(meta_size)
    {
    }

    template <class Value> JC_MEMBER Value from_rank(Value value, unsigned rank) const
    {
        if (Capacity <= 32)
            return jc_cpu::shuffle(m_lanes, value, JC_SHUFFLE_INDEX, nth_lane(m_lanes, rank), 32);

        const Value *addresses[Capacity], *own = &value;
        jc_warps_gather(Capacity / 32, &own, sizeof own, addresses);
        Value result = *addresses[rank];
        sync();
        return result;
    }

    JC_MEMBER unsigned count_of(bool predicate) const
    {
        return Capacity <= 32 ? __builtin_popcount(jc_ballot(m_lanes, predicate))
                              : fold((unsigned)predicate, add, size());
    }

    static unsigned add(unsigned left, unsigned right) { return left + right; }

public:
    JC_MEMBER unsigned num_threads() const { return m_size; }
    JC_MEMBER unsigned size() const { return m_size; }
    JC_MEMBER unsigned thread_rank() const { return (unsigned)thread_group::thread_rank(); }
    JC_MEMBER unsigned meta_group_rank() const { return m_meta_rank; }
    JC_MEMBER unsigned meta_group_size() const { return m_meta_size; }

    template <class Value> JC_MEMBER Value shfl(Value value, int rank) const
    {
        return from_rank(value, (unsigned)rank % m_size);
    }

    template <class Value> JC_MEMBER Value shfl_up(Value value, unsigned delta) const
    {
        return from_rank(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
    }

    template <class Value> JC_MEMBER Value shfl_down(Value value, unsigned delta) const
    {
        return from_rank(value, thread_rank() + (delta < m_size - thread_rank() ? delta : 0));
    }

    JC_MEMBER int any(int predicate) const { return count_of(predicate) != 0; }
    JC_MEMBER int all(int predicate) const { return count_of(!predicate) == 0; }
    JC_MEMBER unsigned ballot(int predicate) const
    {
        return ranks_of(jc_ballot(m_lanes, predicate), m_lanes);
    }

    template <class Value> JC_MEMBER unsigned match_any(Value value) const
    {
        return ranks_of(jc_match_any(m_lanes, jc_cpu::bits_of(value)), m_lanes);
    }

    template <class Value> JC_MEMBER unsigned match_all(Value value, int &predicate) const
    {
        int are_equal;
        unsigned lanes = jc_match_all(m_lanes, jc_cpu::bits_of(value), &are_equal);

        predicate = are_equal;
        return ranks_of(lanes, m_lanes);
    }

    /* Combines the values of the first `count` ranks, pairing them as a tree of shuffles does.
       Every thread of the group must call it. With a count of 0 the result is Value(). */
    template <class Value, class Operation>
    JC_MEMBER Value fold(Value value, Operation operation, unsigned count) const
    {
        alignas(Value) char bytes[(Capacity > 32 ? Capacity : 32) * sizeof(Value)];
        Value *values = (Value *)bytes;

        if (Capacity > 32) {
            jc_warps_gather(Capacity / 32, &value, sizeof value, bytes);
        } else {
            unsigned lanes = jc_warp_gather(m_lanes, &value, sizeof value, bytes), came = 0;

            for (; lanes; lanes &= lanes - 1)
                values[came++] = values[__builtin_ctz(lanes)];
            count = count < came ? count : came;
        }
        for (unsigned step = 1; step < count; step *= 2)
            for (unsigned rank = 0; rank + step < count; rank += 2 * step)
                values[rank] = operation(values[rank], values[rank + step]);
        return count ? values[0] : Value();
    }
};

} // namespace details

class coalesced_group : public details::exchanging_group<32>
{
public:
    JC_MEMBER coalesced_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : exchanging_group(__builtin_popcount(lanes), lanes, meta_rank, meta_size)
    {
    }
};

/* libcu++ declares blocks and tiles in this namespace. */
namespace __v1
{

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::exchanging_group<Size>
{
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two");

public:
    JC_MEMBER thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : details::exchanging_group<Size>(Size, Size > 32 ? 0 : details::tile_lanes(Size),
                                          meta_rank, meta_size)
    {
    }

    JC_MEMBER static constexpr unsigned num_threads() { return Size; }
    JC_MEMBER static constexpr unsigned size() { return Size; }
    JC_MEMBER static unsigned thread_rank() { return details::rank_in_block() % Size; }

    template <class Value> JC_MEMBER Value shfl_xor(Value value, unsigned bits) const
    {
        return this->from_rank(value, (thread_rank() ^ bits) < Size ? thread_rank() ^ bits
                                                                    : thread_rank());
    }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void>
{
public:
    JC_MEMBER thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : thread_block_tile<Size, void>(meta_rank, meta_size)
    {
    }
};

} // namespace __v1

using namespace __v1;

} // namespace cooperative_groups

#endif
