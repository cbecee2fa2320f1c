/* The hidden folder, inside the notebook's, that holds all that other nodes need for one run. */
#ifndef HELPERS_LAUNCH_STAGE_H
#define HELPERS_LAUNCH_STAGE_H

#include "base/error.h"
#include "base/json.h"

/* What to run, in this machine's paths. All of it is borrowed. */
struct errand {
    const char *scratch, *cache; /* the folders that other nodes do not have */
    bool only_first_rank;
    struct strv launcher, env, tool, argv;
};

struct stage {
    char *path;                    /* NULL if it could not be made */
    struct strv originals, copies; /* of the files that were carried there, pair by pair */
    char *results_home;            /* the folder that tools were to write to; or NULL */
};

/* Close it even if this fails. */
bool stage_open(struct stage *stage, const struct errand *errand, struct error *err);
/* Appends what the launcher is to start. */
void stage_add_command(const struct stage *stage, struct strv *argv);
/* The path of a file in it, to be freed. */
char *stage_file(const struct stage *stage, const char *name);

/* Puts the originals' paths in place of the copies', at any depth. */
void stage_restore_paths(const struct stage *stage, json_t *value);
/* Copies what tools have written so far. Beyond the first rank, names end as ranks.h says. */
void stage_fetch_results(const struct stage *stage, size_t rank);

void stage_close(struct stage *stage);

#endif
