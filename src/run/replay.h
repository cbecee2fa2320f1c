/* Runs a program again, unseen, with the input that it was given the first time. */
#ifndef RUN_REPLAY_H
#define RUN_REPLAY_H

#include "base/strv.h"
#include "frontend/output.h"

/* Must not move. */
struct replay {
    struct output output; /* to run the program with */
    struct output *client;
    struct strv answers;
    size_t next_answer;
    bool is_replaying;
};

/* Passes everything on to `client`, and keeps what is typed. */
void replay_record(struct replay *replay, struct output *client);
/* From now on drops all output, and gives the kept lines from the first, then end of file. */
void replay_rewind(struct replay *replay);
void replay_release(struct replay *replay);

#endif
