/* How full a kernel can keep a multiprocessor, from the published limits of each architecture. */
#ifndef REPORT_OCCUPANCY_H
#define REPORT_OCCUPANCY_H

struct occupancy {
    double share;      /* of the warps that it can hold; negative if the arch is unknown */
    const char *limit; /* what holds it below 100%, or "" */
};

/* `arch` is 90 for sm_90; `registers` is per thread, `threads` and `shared` per block. */
struct occupancy occupancy_of(int arch, long long threads, long long registers, long long shared);

#endif
