/* A cell's code together with the remembered definitions, and the building of that one file. */
#ifndef NOTEBOOK_EXECUTE_COMPOSED_H
#define NOTEBOOK_EXECUTE_COMPOSED_H

#include "notebook/execute/cell_build.h"
#include "source/compose/graded/merger.h"
#include "source/compose/selection.h"
#include "source/live/module.h"

/* Must not move between begin and end. */
struct composed {
    struct cell_build *build;
    struct definitions *known; /* the notebook's, or for a test its answers */
    struct cursor code;
    struct items items;
    struct set early;     /* as snippet_place() says */
    struct merger merger; /* for a test */
    struct lineup lineup;
    struct selection selection;
    char *circumstances;
    char *source;
    bool is_empty;
    bool hides_result;
    struct live_module *live; /* NULL unless it is for the live process; borrowed */
    bool builds_only_object;  /* even so */
};

/* Writes the source, and builds nothing yet. */
void composed_begin(struct composed *composed, struct cell_build *build, struct cursor code,
                    bool is_program);

/* The same for a test, which is always run. `may_have_main` says that a file has one for it. */
void composed_begin_test(struct composed *composed, struct cell_build *build, struct cursor code,
                         bool may_have_main);

/* The same for a module of the live process. For a replay, only its statements are taken. */
void composed_begin_live(struct composed *composed, struct cell_build *build, struct cursor code,
                         struct live_module *module, bool is_replay);

/* After the module's cautions have changed. */
void composed_rewrite(struct composed *composed);

/* Keeps for %export the program that a live cell would be by itself, if it uses no earlier
 * variable. */
void composed_record_export(const struct composed *composed);

/*
 * As cell_build_try(). If the file does not build as it stands, the source may become one in which
 * more is replaced or moved, or one without an old definition that is broken and that the cell does
 * not name. A note says the latter.
 */
void composed_build(struct composed *composed);

/* Whether anything remembered is in the source; and whether the cell launches such a kernel. */
bool composed_borrows(const struct composed *composed);
bool composed_launches_borrowed(const struct composed *composed);

void composed_end(struct composed *composed);

#endif
