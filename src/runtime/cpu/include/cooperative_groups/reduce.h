/* Reductions over a tile or a coalesced group, and the operations that they take. */
#ifndef JC_COOPERATIVE_GROUPS_REDUCE_H
#define JC_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

namespace cooperative_groups
{

#define JC_GROUP_OPERATION(name, result)                                                           \
    template <class Value> struct name {                                                           \
        Value operator()(Value left, Value right) const { return result; }                         \
    };

JC_GROUP_OPERATION(plus, (left + right))
JC_GROUP_OPERATION(less, (right < left ? right : left))
JC_GROUP_OPERATION(greater, (left < right ? right : left))
JC_GROUP_OPERATION(bit_and, (left & right))
JC_GROUP_OPERATION(bit_or, (left | right))
JC_GROUP_OPERATION(bit_xor, (left ^ right))

#undef JC_GROUP_OPERATION

template <class Group, class Value, class Operation>
JC_INLINE Value reduce(const Group &group, Value value, Operation operation)
{
    return group.fold(value, operation, group.size());
}

template <class Group, class Value, class Operation>
JC_INLINE void reduce_store_async(const Group &group, Value *destination, Value value,
                                  Operation operation)
{
    Value result = reduce(group, value, operation);

    if (group.thread_rank() == 0)
        *destination = result;
}

} // namespace cooperative_groups

#endif
