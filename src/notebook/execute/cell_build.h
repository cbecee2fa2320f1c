/* Builds a cell's source with the notebook's settings, and shows what came of it. */
#ifndef NOTEBOOK_EXECUTE_CELL_BUILD_H
#define NOTEBOOK_EXECUTE_CELL_BUILD_H

#include "device/compilation.h"
#include "notebook/state/cell.h"
#include "notebook/state/options.h"
#include "notebook/state/site.h"
#include "source/cell/steps.h"

/* Must not move between begin and end. */
struct cell_build {
    struct cell *cell;
    const struct options *options;
    struct site site;
    struct target target;
    struct flags flags;        /* the notebook's and the cell's */
    const struct mode **modes; /* those that the options ask for; it ends with NULL */
    struct flags own_flags;    /* what they and the kernel add, and %export leaves out */
    void *mode_state;
    char *folder;
    char *program;
    bool is_plain_cpp;  /* the next source to be tried is not CUDA */
    bool is_for_python; /* as in build_spec */
    bool is_for_later;  /* another process is to find it in the cache, and run it */
    bool needs_executable, needs_all_code; /* as a mode may */
    struct runner *runner;                 /* NULL until one is needed */
    struct runner *live_runner; /* the notebook's, which then takes the place of that; borrowed */
    /* Optional: called with the build before a compiler starts. */
    void (*on_compiling)(void *build);
    /* Of the latest try. */
    struct compilation compilation;
    enum failure failure;
};

/* On failure the cell has failed, and there is nothing to end. */
bool cell_build_begin(struct cell_build *build, struct cell *cell, const struct options *options);

/* Adds a folder to those that are searched for quoted includes, and perhaps for <...> too. */
void cell_build_search_headers_in(struct cell_build *build, const char *folder, bool angled_too);

/* Shows nothing, so that another source can be tried. `source` may be NULL if there are inputs. */
enum failure cell_build_try(struct cell_build *build, const char *source,
                            enum build_product product);

/* Shows the latest try's notes and warnings, or fails the cell. `code` is what the user wrote. */
bool cell_build_report(struct cell_build *build, struct cursor code);

void cell_build_end(struct cell_build *build);

/* Appends what another process of ours needs in its environment to build as this notebook would. */
void cell_build_export(const struct notebook *notebook, struct strv *env);

#endif
