/* Where a process of ours does its work. */
#ifndef CACHE_WORKSPACE_H
#define CACHE_WORKSPACE_H

#include "base/loop.h"

/* The same for the whole life of the process. */
struct workspace {
    struct loop *loop;
    const char *scratch; /* a private folder that lasts as long as the process */
    const char *cache;   /* a private, writable folder; inside `scratch` if there is no other */
};

#endif
