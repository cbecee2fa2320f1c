/* Reads the ranks' logs, and passes them on to the kernel as one program's streams and events. */
#ifndef HELPERS_LAUNCH_GATHER_H
#define HELPERS_LAUNCH_GATHER_H

#include "events/ranks.h"
#include "helpers/launch/stage.h"

#include <sys/types.h>

struct gathered_rank {
    enum { RANK_ABSENT, RANK_RUNNING, RANK_ENDED, RANK_STOPPED } state;
    off_t read_to;
    int64_t latest;
    bool has_printed; /* since its wait at exit began */
};

/* Zero all but the stage. */
struct gathering {
    const struct stage *stage;
    struct gathered_rank ranks[MOST_RANKS];
    size_t count;        /* as far as is known */
    size_t open_line[2]; /* of stdout and stderr: 1 + the rank that has left it so, or 0 */
    bool has_started, has_failure, wants_input;
};

/* Returns whether there was anything new. */
bool gather(struct gathering *gathering);
size_t gather_count(const struct gathering *gathering, unsigned state);
/* Takes over the event. */
void gather_send(json_t *event);

#endif
