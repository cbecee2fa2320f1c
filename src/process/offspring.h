/* What a job's program has started, for a program that must outlive some of it. */
#ifndef PROCESS_OFFSPRING_H
#define PROCESS_OFFSPRING_H

#include <stddef.h>
#include <sys/types.h>

/* A zeroed value is an empty list. */
struct offspring {
    pid_t root;
    pid_t *spared;
    size_t count;
};

/* Replaces the list with what is there now. `root` is from job_root(). */
void offspring_list(struct offspring *offspring, pid_t root);
/* Kills the rest. The program stays, and so do those that were listed, with all below them. */
void offspring_kill_new(struct offspring *offspring);
void offspring_release(struct offspring *offspring);

#endif
