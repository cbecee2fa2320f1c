/* Builds a cell's source with the notebook's settings, and shows what came of it. */
#ifndef NOTEBOOK_BUILDING_H
#define NOTEBOOK_BUILDING_H

#include "build/compile.h"
#include "notebook/cell.h"
#include "notebook/launching.h"
#include "notebook/options.h"
#include "source/steps.h"

/* Must not move between begin and end. */
struct building {
    struct cell *cell;
    const struct options *options;
    struct target target;
    struct flags flags; /* the notebook's and the cell's */
    char *folder;
    char *program;
    bool is_plain_cpp; /* the next source to be tried is not CUDA */
    bool is_for_later; /* another process is to find it in the cache, and run it */
    struct launching launching;
    /* Of the latest try. */
    struct compilation compilation;
    enum failure failure;
};

/* On failure the cell has failed, and there is nothing to end. */
bool building_begin(struct building *building, struct cell *cell, const struct options *options);

/* Adds a folder to those that are searched for quoted includes, and perhaps for <...> too. */
void building_search_headers_in(struct building *building, const char *folder, bool angled_too);

/* Shows nothing, so that another source can be tried. `source` may be NULL if there are inputs. */
enum failure building_try(struct building *building, const char *source,
                          enum build_product product);

/* Shows the latest try's notes and warnings, or fails the cell. `code` is what the user wrote. */
bool building_report(struct building *building, struct cursor code);

void building_end(struct building *building);

#endif
