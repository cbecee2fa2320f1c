/* nvidia-smi's answers for scripts, as text. Leaves its command line to nvidia_smi.c. */
#ifndef NOTEBOOK_SHIMS_GPU_QUERY_H
#define NOTEBOOK_SHIMS_GPU_QUERY_H

#include "base/error.h"
#include "base/strv.h"

/* A GPU, or the CPU device. What is NULL is not known. */
struct queried_gpu {
    size_t index, count;
    const char *name, *uuid;
    int capability; /* 90 for 9.0 */
    size_t mebibytes;
    bool is_idle; /* known to be unused */
};

struct gpu_query {
    bool is_of_processes; /* --query-compute-apps, which has no rows */
    struct strv fields;
    bool no_header, no_units;
};

/* Both take a list with commas, and add to the query. */
bool gpu_query_add_fields(struct gpu_query *query, const char *list, struct error *err);
bool gpu_query_set_format(struct gpu_query *query, const char *list, struct error *err);

void gpu_query_header(const struct gpu_query *query, struct buf *out);
void gpu_query_row(const struct gpu_query *query, const struct queried_gpu *gpu, struct buf *out);

/* Appends the name of each field, one to a line. */
void gpu_query_list_fields(struct buf *out);

#endif
