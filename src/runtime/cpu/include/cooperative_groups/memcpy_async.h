/* Copies shared among a group's threads. Each does its part at once, so waiting is a barrier. */
#ifndef JC_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define JC_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

namespace cooperative_groups
{

template <class Group, class Element>
JC_INLINE void memcpy_async(const Group &group, Element *to, const Element *from, size_t bytes)
{
    size_t share = (bytes + group.size() - 1) / group.size(), start = share * group.thread_rank();

    if (start < bytes)
        memcpy((char *)to + start, (const char *)from + start,
               share < bytes - start ? share : bytes - start);
}

template <class Group, class Element>
JC_INLINE void memcpy_async(const Group &group, Element *to, size_t room, const Element *from,
                            size_t count)
{
    memcpy_async(group, to, from, (room < count ? room : count) * sizeof(Element));
}

template <class Group> JC_INLINE void wait(const Group &group, int line = __builtin_LINE())
{
    group.sync(line);
}

template <unsigned Stages, class Group>
JC_INLINE void wait_prior(const Group &group, int line = __builtin_LINE())
{
    group.sync(line);
}

} // namespace cooperative_groups

#endif
