/* Gathers what checks have found, whichever device or tool found it, and tells each mistake once.
 */
#include "report/failure/check.h"

#include "events/event.h"
#include "report/failure/memory_findings.h"
#include "report/failure/order_findings.h"

#include <stdlib.h>

enum { MOST_SHOWN = 10 };

struct finding {
    const json_t *event;
    long long count;
    bool has_read, has_two_writes, has_update, has_steps,
        has_in_place; /* among the races that it stands for */
};

struct findings {
    struct finding *items;
    size_t count;
};

static const struct wording *wording_of(const json_t *event)
{
    static const struct wording *const tables[] = {memory_findings, order_findings};

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct wording *wording = tables[i]; wording->kind; wording++)
            if (finding_says(event, "kind", wording->kind))
                return wording;
    return NULL;
}

static void add_summary(struct buf *out, const json_t *event, const char *pattern)
{
    struct buf summary = BUF_INIT;

    buf_adds(&summary, pattern);
    buf_replace(&summary, "{action}", json_get_text(event, "action", "access"));
    buf_replace(&summary, "{space}", json_get_text(event, "space", "global"));
    buf_replace(&summary, "{memory}", finding_says(event, "space", "shared") ? "shared" : "device");
    buf_replace(&summary, "{wait}",
                finding_says(event, "action", "warp") ? "warp operation" : "barrier");
    buf_adds(out, buf_text(&summary));
    buf_release(&summary);
}

/* The cure for a race depends on all the ways in which it was seen. */
static const char *pattern_of(const struct finding *finding)
{
    const json_t *event = finding->event;

    if (finding->has_update ||
        (finding->has_two_writes && finding->has_read &&
         place_equal(place_of(event), place_of(json_object_get(event, "other")))))
        return "update";
    return finding->has_in_place     ? "in_place"
           : finding->has_two_writes ? "overwrite"
           : finding->has_steps      ? "steps"
                                     : NULL;
}

static void add_finding(struct buf *out, const struct finding *finding)
{
    json_t *event = json_deep_copy(finding->event);
    const json_t *place =
        place_of(event) ? place_of(event) : place_of(json_object_get(event, "launch"));
    const struct wording *wording = wording_of(event);

    if (finding_says(event, "kind", "race") && pattern_of(finding))
        json_object_set_new(event, "pattern", json_string(pattern_of(finding)));
    place_add_prefix(out, place);
    add_summary(out, event, wording ? wording->summary : json_get_text(event, "kind", ""));
    /* A warning may come from a sample. */
    if (finding->count > 1 && !json_get_bool(event, "warning", false))
        buf_addf(out, " (%lld times)", finding->count);
    buf_addc(out, '\n');
    place_add_source(out, place);
    if (wording)
        wording->describe(out, event);
    json_decref(event);
}

static bool is_update_of(const json_t *event, const json_t *earlier)
{
    return json_object_get(event, "id") &&
           json_equal(json_object_get(event, "id"), json_object_get(earlier, "id")) &&
           event_has_same_sender(event, earlier);
}

static void collect(struct findings *findings, const json_t *event)
{
    struct finding *finding = NULL;

    for (size_t i = 0; i < findings->count; i++)
        if (is_update_of(event, findings->items[i].event))
            finding = &findings->items[i];
    if (json_object_get(event, "kind")) {
        finding = finding ? finding : APPEND(findings->items, findings->count);
        *finding = (struct finding){.event = event};
    }
    if (finding)
        finding->count = json_get_count(event, "count");
}

static bool agree_on(const json_t *left, const json_t *right, const char *key)
{
    return text_equal(json_get_text(left, key, ""), json_get_text(right, key, ""));
}

/* One mistake makes a kernel, or streams, race on an allocation in many ways. */
static bool is_one_warning(const json_t *left, const json_t *right)
{
    const json_t *made = place_of(json_object_get(left, "allocation"));

    return json_get_bool(left, "warning", false) && made &&
           place_equal(made, place_of(json_object_get(right, "allocation"))) &&
           (finding_says(left, "kind", "stream_race") ||
            (finding_says(left, "kind", "race") && agree_on(left, right, "kernel")));
}

/* Unrolling and inlining make many instructions of one line, and a race is seen from both ends. */
static bool is_same_mistake(const json_t *left, const json_t *right)
{
    const json_t *here = place_of(left), *there = place_of(right);
    const json_t *left_other = place_of(json_object_get(left, "other")),
                 *right_other = place_of(json_object_get(right, "other"));

    if (!agree_on(left, right, "kind") || !agree_on(left, right, "space"))
        return false;
    if (is_one_warning(left, right))
        return true;
    if (left_other && right_other)
        return (place_equal(here, there) && place_equal(left_other, right_other)) ||
               (place_equal(here, right_other) && place_equal(left_other, there));
    return place_equal(here, there) && agree_on(left, right, "action") &&
           place_equal(place_of(json_object_get(left, "allocation")),
                       place_of(json_object_get(right, "allocation")));
}

static void absorb(struct finding *into, const json_t *event)
{
    bool has_read = finding_says(event, "action", "read") ||
                    finding_says(json_object_get(event, "other"), "action", "read");

    into->has_read |= has_read;
    into->has_two_writes |= !has_read && json_object_get(event, "action");
    into->has_update |= finding_says(event, "pattern", "update");
    into->has_in_place |= finding_says(event, "pattern", "in_place");
    into->has_steps |= finding_says(event, "pattern", "steps");
}

static void merge_repeats(struct findings *findings)
{
    size_t kept = 0;

    for (size_t i = 0; i < findings->count; i++) {
        struct finding next = findings->items[i];
        size_t same = 0;

        while (same < kept && !is_same_mistake(findings->items[same].event, next.event))
            same++;
        if (same < kept)
            findings->items[same].count += next.count;
        else
            findings->items[kept++] = next;
        absorb(&findings->items[same], next.event);
    }
    findings->count = kept;
}

static bool involves(const json_t *race, const json_t *place)
{
    return place_equal(place, place_of(race)) ||
           place_equal(place, place_of(json_object_get(race, "other")));
}

/* Whether the finding only shows another side of `cause`. */
static bool follows_from(const struct finding *finding, const struct finding *cause)
{
    const json_t *event = finding->event, *first = cause->event;
    bool is_at_its_line = place_equal(place_of(event), place_of(first));
    bool is_race = finding_says(first, "kind", "race") && agree_on(event, first, "space");

    if (finding_says(event, "kind", "bad_index"))
        return is_at_its_line && finding_says(first, "kind", "out_of_bounds") &&
               !finding_says(first, "space", "local");
    /* A GPU does not say which array it was. */
    if (finding_says(event, "space", "local"))
        return is_at_its_line && finding_says(first, "kind", "bad_index");
    /* An update whose load has a line of its own. */
    if (finding_says(event, "kind", "race"))
        return is_race && cause->has_update && !finding->has_two_writes &&
               involves(event, place_of(first));
    /* A read that came before its write. */
    return finding_says(event, "kind", "never_written") && finding_says(event, "action", "read") &&
           is_race && !cause->has_two_writes && involves(first, place_of(event)) &&
           !place_equal(place_of(first), place_of(json_object_get(first, "other")));
}

static bool is_worth_telling(const struct findings *findings, const struct finding *finding)
{
    for (size_t i = 0; i < findings->count; i++)
        if (follows_from(finding, &findings->items[i]))
            return false;
    return !json_get_bool(finding->event, "intended", false);
}

static void add_warning(struct strv *warnings, const struct finding *finding)
{
    struct buf text = BUF_INIT;

    add_finding(&text, finding);
    buf_trim_end(&text);
    strv_take(warnings, buf_detach(&text));
}

void check_report(const json_t *events, struct buf *out, struct strv *warnings)
{
    struct findings findings = {0};
    size_t failed = 0, warned = 0;

    for (size_t i = 0; i < json_array_size(events); i++)
        collect(&findings, json_array_get(events, i));
    merge_repeats(&findings);
    for (size_t i = 0; i < findings.count; i++) {
        const struct finding *each = &findings.items[i];
        bool warns = warnings && json_get_bool(each->event, "warning", false);

        if (!is_worth_telling(&findings, each))
            continue;
        if (warns && warned++ < MOST_SHOWN)
            add_warning(warnings, each);
        else if (!warns && failed++ < MOST_SHOWN)
            add_finding(out, each);
    }
    if (failed > MOST_SHOWN)
        buf_addf(out, "... and %zu more.\n", failed - MOST_SHOWN);
    if (warned > MOST_SHOWN)
        strv_pushf(warnings, "... and %zu more.", warned - MOST_SHOWN);
    free(findings.items);
}
