/* The most recent cells of this process. */
#include "jupyter/history.h"

#include "base/alloc.h"
#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRY_LIMIT = 1000, BYTE_LIMIT = 4 << 20, SESSION = 1 };

struct history_entry {
    int number;
    char *code;
    char *result;
};

static void drop_oldest(struct history *history)
{
    history->bytes -= strlen(history->entries[0].code);
    free(history->entries[0].code);
    free(history->entries[0].result);
    memmove(history->entries, history->entries + 1, --history->count * sizeof *history->entries);
}

void history_add(struct history *history, int number, const char *code, const char *result)
{
    while (history->count && (history->count >= ENTRY_LIMIT || history->bytes > BYTE_LIMIT))
        drop_oldest(history);
    *APPEND(history->entries, history->count) =
        (struct history_entry){number, xstrdup(code), result ? xstrdup(result) : NULL};
    history->bytes += strlen(code);
}

static bool is_run_again_later(const struct history *history, size_t index)
{
    for (size_t later = index + 1; later < history->count; later++)
        if (text_equal(history->entries[later].code, history->entries[index].code))
            return true;
    return false;
}

static bool is_wanted(const struct history *history, size_t index, const json_t *request)
{
    const struct history_entry *entry = &history->entries[index];
    const char *access = json_get_text(request, "hist_access_type", "tail");

    if (text_equal(access, "range")) {
        long long session = json_get_integer(request, "session", 0);
        long long stop = json_get_integer(request, "stop", 0);

        return (session == 0 || session == SESSION) && (stop <= 0 || entry->number < stop) &&
               entry->number >= json_get_integer(request, "start", 0);
    }
    if (text_equal(access, "search"))
        return fnmatch(json_get_text(request, "pattern", "*"), entry->code, FNM_NOESCAPE) == 0 &&
               !(json_get_bool(request, "unique", false) && is_run_again_later(history, index));
    return true;
}

json_t *history_answer(const struct history *history, const json_t *request)
{
    bool is_range = text_equal(json_get_text(request, "hist_access_type", ""), "range");
    long long wanted = is_range ? LLONG_MAX : json_get_integer(request, "n", LLONG_MAX);
    json_t *answer = json_array();

    for (size_t i = history->count; i-- > 0 && (long long)json_array_size(answer) < wanted;) {
        const struct history_entry *entry = &history->entries[i];

        if (!is_wanted(history, i, request))
            continue;

        json_t *code = json_text(entry->code);
        if (json_get_bool(request, "output", false))
            code = json_pack("[oo]", code, entry->result ? json_text(entry->result) : json_null());
        json_array_insert_new(answer, 0, json_pack("[iio]", SESSION, entry->number, code));
    }
    return answer;
}

void history_release(struct history *history)
{
    while (history->count)
        drop_oldest(history);
    free(history->entries);
    *history = (struct history){0};
}
