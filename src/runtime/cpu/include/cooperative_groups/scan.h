/* Prefix scans over a tile or a coalesced group. */
#ifndef JC_COOPERATIVE_GROUPS_SCAN_H
#define JC_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

namespace cooperative_groups
{

template <class Group, class Value, class Operation = plus<Value>>
JC_INLINE Value inclusive_scan(const Group &group, Value value, Operation operation = Operation())
{
    return group.fold(value, operation, group.thread_rank() + 1);
}

template <class Group, class Value, class Operation = plus<Value>>
JC_INLINE Value exclusive_scan(const Group &group, Value value, Operation operation = Operation())
{
    return group.fold(value, operation, group.thread_rank());
}

} // namespace cooperative_groups

#endif
