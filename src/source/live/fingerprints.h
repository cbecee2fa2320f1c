/* Tells whether what is loaded, or laid out in memory, is still what the lineup's text means. */
#ifndef SOURCE_LIVE_FINGERPRINTS_H
#define SOURCE_LIVE_FINGERPRINTS_H

#include "base/hash.h"
#include "source/live/form.h"
#include "source/live/variable.h"

struct fingerprints {
    const struct lineup *lineup;
    const char *circumstances;
    const struct variables *variables;
    struct reach reach;
    struct form *forms;  /* for each entry */
    struct hash *tokens; /* likewise; empty until it is asked for */
    struct hash ambient; /* of all that could act on any function unnamed */
    json_t *meanings;
};

/* All that it is given has to outlive it. */
void fingerprints_begin(struct fingerprints *prints, const struct lineup *lineup,
                        const char *circumstances, const struct variables *variables);
void fingerprints_end(struct fingerprints *prints);

/* A new object, from each name that a type with these names depends on to what it means. */
json_t *fingerprints_layout(struct fingerprints *prints, const struct set *names);

/* The first of its names that now means something else, or NULL. */
const char *fingerprints_find_change(struct fingerprints *prints, json_t *layout);

/* Whether one of its classes can hold the address of code. */
bool fingerprints_hold_code(const struct fingerprints *prints, json_t *layout);

/* Of an entry with all that goes into its code; and `as_built`, of its lines and flags too. */
struct hash fingerprints_of_code(struct fingerprints *prints, size_t position, bool as_built);

/* Of a function that can be linked, without its body. */
struct hash fingerprints_of_head(const struct fingerprints *prints, size_t position);

/* Whether its code names one that can change. */
bool fingerprints_reach_device_variable(const struct fingerprints *prints, size_t position);

/* Whether it can be called in another module than the cell's. */
bool fingerprints_allow_linking(struct fingerprints *prints, size_t position);

/* Of an item, or a header's part, that has storage. It changes when that has to start afresh. */
struct hash fingerprints_stamp(struct fingerprints *prints, const struct item *item,
                               bool with_serial);

#endif
