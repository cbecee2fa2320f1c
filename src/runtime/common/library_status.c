/* Reports the failed calls of cuBLAS, its kin and the driver, once for each place. */
#include "common/library_status.h"

#include "common/delivery.h"
#include "common/event.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { PLACE_LIMIT = 256 };

#define NO_HANDLE "the handle was never created, or there is no usable GPU"
#define BAD_VALUE "a size, a leading dimension or another argument is out of range"
#define NO_MEMORY "there is not enough free memory"
#define NOT_RUN "its kernel could not run; an earlier one may have faulted"
#define UNSUPPORTED "the library does not support this combination of arguments"

/* Where a library names its own statuses, there is no name here. */
static const struct known {
    const char *prefix; /* of the library's functions; the driver's, which is last, fits all */
    int status;
    const char *name, *cause;
} known[] = {
    {"cublas", 1, NULL, NO_HANDLE},
    {"cublas", 3, NULL, NO_MEMORY},
    {"cublas", 7, NULL, BAD_VALUE " (cuBLAS stores matrices by columns)"},
    {"cublas", 11, NULL, "a copy failed; look for a host pointer in place of a device one"},
    {"cublas", 13, NULL, NOT_RUN},
    {"cublas", 15, NULL, UNSUPPORTED},
    {"curand", 101, "CURAND_STATUS_NOT_INITIALIZED", "the generator was never created"},
    {"curand", 102, "CURAND_STATUS_ALLOCATION_FAILED", NO_MEMORY},
    {"curand", 103, "CURAND_STATUS_TYPE_ERROR", "this kind of generator cannot do that"},
    {"curand", 104, "CURAND_STATUS_OUT_OF_RANGE", "an argument is out of range"},
    {"curand", 105, "CURAND_STATUS_LENGTH_NOT_MULTIPLE",
     "normal values come in pairs, and quasirandom ones in whole points; round the count up"},
    {"curand", 201, "CURAND_STATUS_LAUNCH_FAILURE", NOT_RUN},
    {"curand", 202, "CURAND_STATUS_PREEXISTING_FAILURE", "an earlier kernel has faulted"},
    {"curand", 203, "CURAND_STATUS_INITIALIZATION_FAILED", "CUDA could not start"},
    {"curand", 999, "CURAND_STATUS_INTERNAL_ERROR", NULL},
    {"cufft", 1, "CUFFT_INVALID_PLAN", "the plan was never made, or has been destroyed"},
    {"cufft", 2, "CUFFT_ALLOC_FAILED", NO_MEMORY},
    {"cufft", 3, "CUFFT_INVALID_TYPE", "that is not a type of transform, or not the plan's"},
    {"cufft", 4, "CUFFT_INVALID_VALUE", "a pointer or another argument is not valid"},
    {"cufft", 5, "CUFFT_INTERNAL_ERROR", NULL},
    {"cufft", 6, "CUFFT_EXEC_FAILED", NOT_RUN},
    {"cufft", 7, "CUFFT_SETUP_FAILED", NULL},
    {"cufft", 8, "CUFFT_INVALID_SIZE", "a size or the batch is below 1, or too large"},
    {"cufft", 16, "CUFFT_NOT_SUPPORTED", UNSUPPORTED},
    {"cusparse", 1, NULL, NO_HANDLE},
    {"cusparse", 2, NULL, NO_MEMORY},
    {"cusparse", 3, NULL, BAD_VALUE},
    {"cusparse", 6, NULL, NOT_RUN},
    {"cusparse", 10, NULL, UNSUPPORTED},
    {"cusolver", 1, "CUSOLVER_STATUS_NOT_INITIALIZED", NO_HANDLE},
    {"cusolver", 2, "CUSOLVER_STATUS_ALLOC_FAILED", NO_MEMORY},
    {"cusolver", 3, "CUSOLVER_STATUS_INVALID_VALUE", BAD_VALUE},
    {"cusolver", 6, "CUSOLVER_STATUS_EXECUTION_FAILED", NOT_RUN},
    {"cusolver", 7, "CUSOLVER_STATUS_INTERNAL_ERROR", NULL},
    {"cusolver", 9, "CUSOLVER_STATUS_NOT_SUPPORTED", UNSUPPORTED},
    {"", 1, NULL, "an argument is out of range, or is the wrong kind of pointer"},
    {"", 2, NULL, NO_MEMORY},
    {"", 3, NULL, "cuInit(0) has to come first"},
    {"", 101, NULL, "there is no device with that number"},
    {"", 201, NULL, "this thread has no context; make one current, or call cudaSetDevice"},
    {"", 301, NULL, "the file was not found"},
    {"", 500, NULL, "there is nothing of that name; a kernel needs extern \"C\" to keep its own"},
};

static struct known look_up(const char *call, int status)
{
    const char *prefix = NULL;

    for (const struct known *each = known; each < known + sizeof known / sizeof *known; each++) {
        if (!prefix && strncmp(call, each->prefix, strlen(each->prefix)) == 0)
            prefix = each->prefix;
        if (prefix && strcmp(prefix, each->prefix) == 0 && each->status == status)
            return *each;
    }
    return (struct known){0};
}

static bool is_news(uint64_t place)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct jc_reporter reporter;
    static uint64_t places[PLACE_LIMIT];
    static size_t count;
    size_t seen = 0;

    pthread_mutex_lock(&lock);
    if (jc_delivery_starts_afresh(&reporter))
        count = 0;
    while (seen < count && places[seen] != place)
        seen++;

    bool is_new = seen == count && count < PLACE_LIMIT;
    if (is_new)
        places[count++] = place;
    pthread_mutex_unlock(&lock);
    return is_new;
}

void jc_library_failed(const char *call, int status, const char *name, const char *cause)
{
    struct known usual = look_up(call, status);
    struct jc_event event;
    struct jc_stack stack;
    char number[32], text[600];

    jc_stack_capture(&stack);
    if (!is_news(jc_stack_hash(&stack) + (uint64_t)status))
        return;
    snprintf(number, sizeof number, "the status %d", status);
    name = name ? name : usual.name ? usual.name : number;
    cause = cause ? cause : usual.cause;
    snprintf(text, sizeof text, "%s returned %s%s%s", call, name, cause ? ": " : "",
             cause ? cause : "");
    jc_event_begin(&event, JC_EVENT_LIBRARY_FAILURE);
    jc_event_string(&event, "call", call);
    jc_event_string(&event, "text", text);
    jc_event_stack(&event, &stack);
    if (!jc_event_send(&event))
        jc_event_say("%s", text);
}
