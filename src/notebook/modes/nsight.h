/* Decides which views a cell's options come to on its device, and whether their tools are there. */
#ifndef NOTEBOOK_MODES_NSIGHT_H
#define NOTEBOOK_MODES_NSIGHT_H

#include "notebook/execute/cell_build.h"

/* Without it, g++ splits the load of a float4 into four, which a profile would call uncoalesced. */
#define VIEWING_WHOLE_ACCESSES "-fno-tree-sra"

/* Call before building. Refuses a view that cannot work, and adds the flags that others need. */
bool viewing_prepare(struct cell_build *build, struct error *err);

bool viewing_uses_sanitizer(const struct cell_build *build);

/* "ncu" or "nsys" if the program is to run under it; or NULL. */
const char *viewing_profiler(const struct cell_build *build);

/* Appends the words that go before the program's own to run it under viewing_profiler(). */
void viewing_add_profiler_command(const struct cell_build *build, struct strv *argv);

/* Says which options mean less on this device than the user may expect. */
void viewing_note_limits(const struct cell_build *build);

#endif
