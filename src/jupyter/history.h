/* The most recent cells of this process, for history_request. Nothing is kept on disk. */
#ifndef JUPYTER_HISTORY_H
#define JUPYTER_HISTORY_H

#include "base/json.h"

/* A zeroed history is empty. */
struct history {
    struct history_entry *entries;
    size_t count;
    size_t bytes;
};

/* `result` may be NULL. */
void history_add(struct history *history, int number, const char *code, const char *result);

/* The new array that a request with this content asks for. */
json_t *history_answer(const struct history *history, const json_t *request);

void history_release(struct history *history);

#endif
