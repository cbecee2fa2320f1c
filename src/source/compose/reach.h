/* Follows the names that items spell to the entries that define them. Private to the selection. */
#ifndef SOURCE_COMPOSE_REACH_H
#define SOURCE_COMPOSE_REACH_H

#include "base/multimap.h"
#include "source/compose/lineup.h"

struct reach {
    const struct lineup *lineup;
    struct multimap by_name;  /* what a use of the name may mean */
    struct multimap by_macro; /* what may replace the word wherever it stands */
    struct multimap classes;
};

void reach_index(struct reach *reach, const struct lineup *lineup);
void reach_release(struct reach *reach);

/* Appends the entries that these names lead to and that are not yet `seen`, and marks them so. */
void reach_follow(const struct reach *reach, const struct names *names, bool *seen,
                  struct positions *found);
/* Goes on through all of `found`, as it grows. */
void reach_close(const struct reach *reach, bool *seen, struct positions *found);

/* Whether ## could make the name of these words, keywords and digits. */
bool reach_can_paste(const char *name, const struct set *words);

#endif
