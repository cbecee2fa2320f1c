/*
 * What the relay and its ranks share: a folder inside the notebook's, and files of records in it.
 * Each file has one writer, and is opened anew for each use, as NFS needs to show what is new.
 */
#ifndef HELPERS_LAUNCH_MAIL_H
#define HELPERS_LAUNCH_MAIL_H

#include "base/buf.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* What to run, as records. The ranks stop once it is gone. */
#define MAIL_ORDER "order"
/* The first rank's stdin, as records. */
#define MAIL_INPUT "input"
/* Each rank makes a folder here, named by its number, with its records and the files of tools. */
#define MAIL_RANKS "ranks"
#define MAIL_LOG "log"
#define MAIL_RESULTS "results"
/* Stands for that last folder in a word of the order. */
#define MAIL_RESULTS_MARK "\001"

enum record_kind {
    /* The order. */
    RECORD_ONLY_FIRST = 1,
    RECORD_VARIABLE,
    RECORD_TOOL_WORD,
    RECORD_ARGUMENT, /* is passed on as it is */
    /* Input. An empty one is its end. */
    RECORD_INPUT,
    /* A rank's log. */
    RECORD_STARTED, /* an int: how many ranks the launcher says that there are */
    RECORD_STDOUT,
    RECORD_STDERR,
    RECORD_EVENT,
    RECORD_WANTS_INPUT,
    RECORD_FULL,    /* the rank writes no more until the relay has emptied the file */
    RECORD_ENDED,   /* an int: the wait status */
    RECORD_STOPPED, /* by the relay or the launcher */
};

struct record {
    enum record_kind kind;
    int64_t nanoseconds; /* when it was made, by its machine's clock */
    struct buf bytes;
};

bool mail_create(const char *path);
void mail_add(struct buf *records, enum record_kind kind, const void *bytes, size_t length);
/* Writes them at `*offset` of an existing file, moves that on, and empties them. */
bool mail_send(const char *path, off_t *offset, struct buf *records);
/* Appends the whole records from `*offset` on, and moves that. False if there is no such file. */
bool mail_receive(const char *path, off_t *offset, struct record **records, size_t *count);
/* The file's size now, or -1. */
off_t mail_size(const char *path);

int mail_number(const struct record *record);
void mail_release(struct record *records, size_t count);

#endif
