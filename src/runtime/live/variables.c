/* The table of variables, and the functions that a cell's code calls to use it. */
#include "live/variables.h"

#include "common/event.h"
#include "live/frames.h"
#include "live/request.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_VARIABLES = 1 << 22 };

struct held {
    struct held *next;
    const struct jc_kept *variable;
    char bytes[];
};

struct jc_kept *jc_variables;
long jc_variable_count;
static struct held *held;

bool jc_variables_open(void)
{
    jc_variables = mmap(NULL, MOST_VARIABLES * sizeof *jc_variables, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return jc_variables != MAP_FAILED;
}

struct jc_kept *jc_variables_find(const char *number)
{
    long index = number ? strtol(number, NULL, 10) : -1;

    return index >= 0 && index < jc_variable_count && jc_variables[index].address
               ? &jc_variables[index]
               : NULL;
}

void *jc_live_address(int slot)
{
    const char *number = jc_request_next("bind", NULL);

    while (number && slot--)
        number = jc_request_next("bind", number);

    const struct jc_kept *variable = jc_variables_find(number);
    return variable ? variable->address : NULL;
}

void *jc_live_blank(size_t size)
{
    return calloc(1, size);
}

int jc_live_keep(int slot, const struct jc_kept *variable, const size_t *extents)
{
    long number = jc_request_number("first") + slot;
    struct jc_event event;

    if (number >= MOST_VARIABLES)
        return 0;
    /* Even if the cell goes on to fail: it may have stored the address somewhere. */
    if (variable->address >= jc_frames.start && variable->address < jc_frames.floor)
        jc_frames_keep_above(__builtin_frame_address(0));
    jc_variables[number] = *variable;
    if (number >= jc_variable_count)
        jc_variable_count = number + 1;
    jc_event_begin(&event, JC_EVENT_VARIABLE);
    jc_event_integer(&event, "slot", slot);
    jc_event_bool(&event, "reference", variable->is_reference);
    jc_event_bool(&event, "plain", variable->is_plain);
    jc_event_integer(&event, "size", (long long)variable->size);
    jc_event_open_array(&event, "extents");
    for (; *extents; extents++)
        jc_event_integer(&event, NULL, (long long)*extents);
    jc_event_close(&event);
    jc_event_string(&event, "type", variable->type);
    jc_event_send(&event);
    return 0;
}

size_t jc_variables_words(const struct jc_kept *variable, uintptr_t **words)
{
    *words = variable ? (uintptr_t *)variable->address : NULL;
    return *words && variable->may_point && !variable->is_reference
               ? variable->size / sizeof **words
               : 0;
}

void jc_variables_redirect(uintptr_t old, size_t size, uintptr_t moved)
{
    JC_REQUEST_FOREACH("current", number) {
        struct jc_kept *variable = jc_variables_find(number);
        uintptr_t *words;

        if (variable && variable->is_reference && (uintptr_t)variable->address - old < size)
            variable->address += moved - old;
        for (size_t i = jc_variables_words(variable, &words); i-- && !variable->is_const;)
            if (words[i] - old < size)
                words[i] += moved - old;
    }
}

static void send_value(const char *number)
{
    const struct jc_kept *variable = jc_variables_find(number);
    struct jc_event event;

    if (!variable)
        return;
    jc_event_begin(&event, JC_EVENT_VALUE);
    jc_event_integer(&event, "number", strtol(number, NULL, 10));
    jc_event_open_array(&event, "bytes");
    for (size_t i = 0; i < variable->size; i++)
        jc_event_integer(&event, NULL, (unsigned char)variable->address[i]);
    jc_event_send(&event);
}

void jc_variables_exchange_values(void)
{
    JC_REQUEST_FOREACH("note", number)
        send_value(number);
    JC_REQUEST_FOREACH("set", words) {
        const struct jc_kept *variable = jc_variables_find(words);
        char *at = strchr(words, ' ');

        for (size_t i = 0; variable && at && !variable->is_const && i < variable->size; i++)
            variable->address[i] = (char)strtol(at, &at, 10);
    }
}

void jc_variables_destroy(void)
{
    JC_REQUEST_FOREACH("destroy", number) {
        struct jc_kept *variable = jc_variables_find(number);

        if (variable && variable->destroy)
            variable->destroy(variable->address, variable->size);
    }
}

void jc_variables_hold(void)
{
    JC_REQUEST_FOREACH("current", number) {
        const struct jc_kept *variable = jc_variables_find(number);
        struct held *copy =
            variable && variable->is_plain && !variable->is_const && !variable->is_reference
                ? malloc(sizeof *copy + variable->size)
                : NULL;

        if (copy) {
            *copy = (struct held){held, variable};
            memcpy(copy->bytes, variable->address, variable->size);
            held = copy;
        }
    }
}

void jc_variables_release(void)
{
    while (held) {
        struct held *copy = held;

        memcpy(copy->variable->address, copy->bytes, copy->variable->size);
        held = copy->next;
        free(copy);
    }
}
