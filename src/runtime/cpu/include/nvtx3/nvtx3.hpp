/* NVTX's C++ marks and ranges. As those of nvToolsExt.h, they do nothing. */
#ifndef JC_NVTX3_HPP
#define JC_NVTX3_HPP

#include "nvToolsExt.h"

namespace nvtx3
{

/* Whatever describes a mark or a range: it is made from anything, and keeps nothing. */
struct event_attributes {
    template <class... Part> constexpr event_attributes(const Part &...) {}
};

using argb = event_attributes;
using category = event_attributes;
using color = event_attributes;
using message = event_attributes;
using payload = event_attributes;
using range_handle = event_attributes;
using rgb = event_attributes;

struct domain {
    struct global {
    };
};

template <class Domain = domain::global> struct named_category_in : event_attributes {
    using event_attributes::event_attributes;
    template <class> static const named_category_in &get()
    {
        static const named_category_in only;
        return only;
    }
};
template <class Domain = domain::global> using registered_string_in = named_category_in<Domain>;
using named_category = named_category_in<>;
using registered_string = registered_string_in<>;

/* With a destructor, a range does not count as an unused variable. */
template <class Domain = domain::global> struct scoped_range_in : event_attributes {
    using event_attributes::event_attributes;
    ~scoped_range_in() {}
};
template <class Domain = domain::global> using unique_range_in = scoped_range_in<Domain>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <class Domain = domain::global, class... Part> void mark_in(const Part &...) {}
template <class... Part> void mark(const Part &...) {}

template <class Domain = domain::global, class... Part> range_handle start_range_in(const Part &...)
{
    return {};
}
template <class... Part> range_handle start_range(const Part &...)
{
    return {};
}
template <class Domain = domain::global> void end_range_in(range_handle) {}
inline void end_range(range_handle) {}

} // namespace nvtx3

#define NVTX3_FUNC_RANGE()
#define NVTX3_FUNC_RANGE_IF(condition)
#define NVTX3_FUNC_RANGE_IN(domain)
#define NVTX3_FUNC_RANGE_IF_IN(domain, condition)

#endif
