/* Sorts events by rank, and finds what ranks have in common. */
#include "events/ranks.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

size_t ranks_count(const json_t *events)
{
    long long count = 0;

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        long long rank = json_get_integer(event, "rank", -1),
                  all = json_get_integer(event, "ranks", 0);

        if (rank >= count && rank < MOST_RANKS)
            count = rank + 1;
        if (all > count && all <= MOST_RANKS)
            count = all;
    }
    return (size_t)count;
}

json_t *ranks_events_of(const json_t *events, size_t rank)
{
    json_t *own = json_array();

    for (size_t i = 0; i < json_array_size(events); i++)
        if (json_get_integer(json_array_get(events, i), "rank", 0) == (long long)rank)
            json_array_append(own, json_array_get(events, i));
    return own;
}

void ranks_read_end(const json_t *event, struct ending *ending)
{
    int signal = (int)(json_get_integer(event, "signal", 0) & 0x7F);

    ending->kind = signal ? ENDING_SIGNALLED : ENDING_EXITED;
    ending->value = signal ? signal : (int)(json_get_integer(event, "status", 0) & 0xFF);
}

char *ranks_path_of_file(const char *path, size_t rank)
{
    return rank ? xasprintf("%s.rank-%zu", path, rank) : xstrdup(path);
}

/* Each process has addresses of its own. Shorter numbers, such as a mask, mean something. */
static char *without_addresses(const char *text)
{
    enum { LONGEST_OTHER = 8 };
    struct buf plain = BUF_INIT;

    for (; *text; text++) {
        size_t digits = text_starts(text, "0x") ? strspn(text + 2, "0123456789abcdef") : 0;

        buf_addc(&plain, *text);
        if (digits > LONGEST_OTHER)
            text += 1 + digits;
    }
    return buf_detach(&plain);
}

json_t *ranks_add_saying(struct rank_sayings *sayings, const char *text, size_t rank)
{
    char *key = without_addresses(text);

    if (!sayings->texts)
        sayings->texts = json_object();
    if (!json_object_get(sayings->texts, key))
        json_object_set_new_nocheck(sayings->texts, key,
                                    json_pack("{sos[]}", "text", json_text(text), "ranks"));

    json_t *entry = json_object_get(sayings->texts, key), *ranks = json_object_get(entry, "ranks");
    const json_t *last = json_array_get(ranks, json_array_size(ranks) - 1);
    if (!last || json_integer_value(last) != (json_int_t)rank)
        json_array_append_new(ranks, json_integer((json_int_t)rank));
    free(key);
    return entry;
}

static long long rank_at(const json_t *ranks, size_t index)
{
    return json_integer_value(json_array_get(ranks, index));
}

void ranks_add_name(struct buf *out, const json_t *ranks, size_t count, const char *after)
{
    size_t named = json_array_size(ranks);

    if (count <= 1)
        return;
    if (named == count) {
        buf_addf(out, "all %zu ranks%s", count, after);
        return;
    }
    buf_addf(out, "rank%s ", text_plural((long long)named));
    for (size_t first = 0, end; first < named; first = end) {
        for (end = first + 1; end < named && rank_at(ranks, end) == rank_at(ranks, end - 1) + 1;)
            end++;
        buf_addf(out, "%s%lld", first ? ", " : "", rank_at(ranks, first));
        if (end - first > 1)
            buf_addf(out, "%s%lld", end - first > 2 ? " to " : ", ", rank_at(ranks, end - 1));
    }
    buf_adds(out, after);
}

void ranks_list_sayings(struct rank_sayings *sayings, size_t count, struct strv *texts)
{
    const char *key;
    json_t *entry;

    json_object_foreach(sayings->texts, key, entry) {
        struct buf text = BUF_INIT;

        ranks_add_name(&text, json_object_get(entry, "ranks"), count, ": ");
        buf_adds(&text, json_get_text(entry, "text", ""));
        strv_take(texts, buf_detach(&text));
    }
    json_decref(sayings->texts);
    sayings->texts = NULL;
}
