/* The phrases that the reports of findings are made of. Each reads an event of the kind CHECK. */
#ifndef REPORT_FAILURE_FINDING_H
#define REPORT_FAILURE_FINDING_H

#include "base/text.h"
#include "events/place.h"

/* How one kind is told. A table of these ends with a zeroed one. */
struct wording {
    const char *kind;
    const char *summary; /* {action}, {space}, {memory} and {wait} are filled in */
    void (*describe)(struct buf *out, const json_t *event);
};

bool finding_says(const json_t *event, const char *key, const char *value);
void finding_add_bytes(struct buf *out, long long count);
/* "thread (1,0,0) of block (0,0,0) in kernel add", "cublasSgemm" or "host code" */
void finding_add_actor(struct buf *out, const json_t *event);
const char *finding_verb(const json_t *event);
/* "    thread ... wrote 4 bytes" */
void finding_add_access(struct buf *out, const json_t *event);
/* "the 4000 bytes that cudaMalloc allocated at FILE:LINE" */
void finding_add_allocation(struct buf *out, const json_t *allocation);
/* " at offset 8 of the ...", and a newline */
void finding_add_position(struct buf *out, const json_t *event);
void finding_add_line_with_place(struct buf *out, const char *text, const json_t *holder);
/* "    thread ... VERB at FILE:LINE", and that line's text unless it has been shown */
void finding_add_other(struct buf *out, const json_t *event, const char *verb);

#endif
