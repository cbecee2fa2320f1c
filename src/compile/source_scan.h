/* What a build's sources, and the user's own headers, say about themselves before it starts. */
#ifndef COMPILE_SOURCE_SCAN_H
#define COMPILE_SOURCE_SCAN_H

#include "toolchain/flags.h"

/* A zeroed value has seen nothing. */
struct source_scan {
    bool has_kernels, includes_mpi;
    bool mentions_device, chooses_device;
    struct strv changed_calls; /* as compile/compat.h lists them */
};

/* Reads the sources among `flags`, and adds to those the libraries that they call for. */
void source_scan_run(struct source_scan *scan, struct flags *flags);
void source_scan_release(struct source_scan *scan);

/* The libraries' part of that, for one text. Returns whether it needs MPI's flags too. */
bool source_scan_add_libraries(const char *text, size_t length, struct flags *flags);
/* The file that a quoted include in a file of `folder` means, to be freed; or NULL. */
char *source_scan_find_header(const struct flags *flags, const char *folder, const char *name);
/* The same for <name>, which is the user's own only in a folder that -I names. */
char *source_scan_find_angled(const struct flags *flags, const char *name);

#endif
