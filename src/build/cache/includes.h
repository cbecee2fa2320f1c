/* Which files a build read, and which would have been read in their place had they been there. */
#ifndef BUILD_CACHE_INCLUDES_H
#define BUILD_CACHE_INCLUDES_H

#include "base/set.h"
#include "build/machine.h"

/* Has any gcc that the tool runs list the files that it includes, in a new file of `folder`. */
void includes_trace(struct tool *tool, const char *folder);

/* Adds the files of every such list in `folder`. */
void includes_collect(const char *folder, struct set *files);

/* Whether the text may build to something else although no file that it includes has changed. */
bool includes_text_is_unsteady(const char *text);

/*
 * The facts of a build with these flags that began at `start` and included `files`; or NULL if
 * they cannot tell whether it would come out the same.
 */
json_t *includes_facts(const struct builder *builder, const struct machine *machine,
                       const struct flags *flags, const struct set *files, double start);

#endif
