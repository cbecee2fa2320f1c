/* Jupyter's wire format: frames, signatures and headers. Touches no socket. */
#ifndef JUPYTER_WIRE_H
#define JUPYTER_WIRE_H

#include "base/buf.h"
#include "base/error.h"
#include "base/json.h"

#define WIRE_PROTOCOL_VERSION "5.5"
#define WIRE_DELIMITER "<IDS|MSG>"

struct frames {
    struct buf *items;
    size_t count;
};

void frames_add(struct frames *frames, const void *bytes, size_t length);
void frames_release(struct frames *frames);

struct message {
    struct frames route; /* what came before the delimiter, to go back with the reply */
    struct buf header;   /* as it was received, to be echoed as the parent */
    char *type;
    json_t *metadata; /* NULL if it could not be read */
    json_t *content;  /* likewise; `problem` then says why */
    char *problem;
};

void message_free(struct message *message);

struct wire;

struct wire *wire_new(const char *scheme, const char *key, struct error *err);
void wire_free(struct wire *wire);

/* NULL, with the reason, for what is malformed, wrongly signed or replayed. */
struct message *wire_decode(struct wire *wire, const struct frames *frames, struct error *err);

/* Appends all frames from the delimiter on. Takes over `content`. `parent` may be NULL. */
void wire_encode(struct wire *wire, const struct message *parent, const char *type, json_t *content,
                 struct frames *frames);

#endif
