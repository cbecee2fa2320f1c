/* Reads the log of NVIDIA's compute-sanitizer into the findings that check.h words. */
#ifndef REPORT_FAILURE_SANITIZER_LOG_H
#define REPORT_FAILURE_SANITIZER_LOG_H

#include "base/json.h"
#include "events/place.h"

struct sanitizer_log {
    json_t *findings;     /* an array of "check" events */
    size_t printed;       /* how many records the log holds */
    long long total;      /* how many errors its summary counts; -1 if it has none */
    bool program_died;    /* of a signal */
    bool never_used_cuda; /* the tool then keeps the exit status to itself */
    char *problem;        /* why the tool could not do its work, or NULL */
};

struct sanitizer_log sanitizer_log_read(const char *log, place_annotator *annotate, void *context);
void sanitizer_log_release(struct sanitizer_log *log);

#endif
