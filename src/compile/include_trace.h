/* Which files a build read, and which would have been read in their place had they been there. */
#ifndef COMPILE_INCLUDE_TRACE_H
#define COMPILE_INCLUDE_TRACE_H

#include "base/set.h"
#include "compile/spec.h"

/* Has any gcc that the tool runs list the files that it includes, in a new file of `folder`. */
void include_trace_start(struct tool *tool, const char *folder);

/* Adds the files of every such list in `folder`. */
void include_trace_collect(const char *folder, struct set *files);

/* Whether the text may build to something else although no file that it includes has changed. */
bool include_trace_text_is_unsteady(const char *text);

/*
 * The facts of a build with these flags that began at `start` and included `files`; or NULL if
 * they cannot tell whether it would come out the same.
 */
json_t *include_trace_facts(const struct workspace *workspace, const struct machine *machine,
                            const struct flags *flags, const struct set *files, double start);

#endif
