/* Asks the user for a line whenever a job waits for its stdin. */
#ifndef RUN_PROMPTS_H
#define RUN_PROMPTS_H

#include "frontend/output.h"
#include "process/job.h"

struct prompts {
    bool announced; /* set it when the program says that it is about to read */
    bool is_asking;
    double next_look; /* when to call prompts_serve() at the latest, unless it is asking */
    double look_interval;
};

void prompts_begin(struct prompts *prompts);
/* Call it after each step of the loop. */
void prompts_serve(struct prompts *prompts, struct job *job, struct output *output);

#endif
