/* What the panel shows of a frame: its locals, and each of them across a warp's lanes. */
#ifndef DEBUG_SCOPES_H
#define DEBUG_SCOPES_H

#include "debug/values.h"

/* Each returns the body of the protocol's response, or NULL. `frame` counts the stop's from 0. */
json_t *scopes_list(struct values *values, size_t frame, struct error *err);
json_t *scopes_open(struct values *values, long long reference, struct error *err);
json_t *scopes_evaluate(struct values *values, size_t frame, const char *expression,
                        struct error *err);

#endif
