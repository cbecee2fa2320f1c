/* Reports failed CUDA calls and looks at errors, once for each place, and counts the repeats. */
#include "common/status.h"

#include "common/delivery.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    NOT_READY = 600,
    SITE_LIMIT = 4096,
    /* So many repeats are sent one by one, and stay exact if the program is killed. */
    PROMPT_REPEATS = 32,
    PROMPT_FILED_REPEATS = 10000,
};

struct site {
    uint64_t key;
    long long number; /* never used twice in a process */
    long long count;
    long long order; /* of the latest time, among all failures and looks */
    time_t sent_at;
    bool unsent;
};

struct table {
    struct site sites[SITE_LIMIT];
    int count;
};

static struct table failures, looks;
static long long order;
/* Recursive, because describing a failure can make calls that fail. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

bool jc_status_is_fault(int code)
{
    return code == 214 || code == 700 || code == 702 || code == 710 || (code >= 714 && code <= 719);
}

/* There is no usable driver or device, so every call fails in the same way. */
static bool is_unavailable(int code)
{
    return code == 3 || code == 34 || code == 35 || code == 46 || code == 100 || code == 999 ||
           (code >= 802 && code <= 804);
}

/* Programs find out what there is by asking and seeing whether that fails. */
static bool is_probe(const struct jc_failure *failure)
{
    static const char *const asking[] = {"Get", "Query", "CanAccess", "Occupancy", "Choose"};
    const char *call = failure->call;
    enum { OUT_OF_MEMORY = 2 };

    if (failure->is_harmless)
        return true;
    if (!call || jc_status_is_fault(failure->code) || strstr(call, "GetSymbol") ||
        strstr(call, "GetDevicePointer"))
        return false;
    if (failure->code == OUT_OF_MEMORY && (strstr(call, "Malloc") || strstr(call, "Alloc")))
        return true;
    for (size_t i = 0; i < sizeof asking / sizeof *asking; i++)
        if (strstr(call, asking[i]))
            return true;
    return false;
}

static void send_count(struct site *site)
{
    struct jc_event event;

    jc_event_begin(&event, JC_EVENT_REPEAT);
    jc_event_integer(&event, "site", site->number);
    jc_event_integer(&event, "count", site->count);
    jc_event_integer(&event, "order", site->order);
    jc_event_send(&event);
    site->unsent = false;
    site->sent_at = time(NULL);
}

/*
 * Python does not exit when its cell ends, so what is held back there is never sent. Only a repeat
 * of the very last event can be spared, which changes a count and no verdict.
 */
static bool may_hold_back(const struct site *site)
{
    if (site->count <= PROMPT_REPEATS || site->sent_at != time(NULL))
        return false;
    return !jc_delivery_is_filing() || (site->count > PROMPT_FILED_REPEATS && site->order == order);
}

static void count_again(struct site *site)
{
    site->count++;
    site->unsent = may_hold_back(site);
    site->order = ++order;
    if (!site->unsent)
        send_count(site);
}

/*
 * Counts one more time at a site, and returns the site if it is new. In a full table a new site
 * takes the place of the last, so that it is never mistaken for another.
 */
static struct site *record(struct table *table, uint64_t key)
{
    for (int i = 0; i < table->count; i++) {
        if (table->sites[i].key == key) {
            count_again(&table->sites[i]);
            return NULL;
        }
    }
    table->count += table->count < SITE_LIMIT;

    struct site *site = &table->sites[table->count - 1];
    if (site->unsent)
        send_count(site);
    order++;
    *site = (struct site){.key = key, .number = order, .count = 1, .order = order};
    return site;
}

static void forget_old_news(void)
{
    static struct jc_reporter reporter;

    if (jc_delivery_starts_afresh(&reporter))
        failures.count = looks.count = 0;
}

static void begin_site_event(struct jc_event *event, enum jc_event_kind kind,
                             const struct site *site, int code)
{
    jc_event_begin(event, kind);
    jc_event_integer(event, "site", site->number);
    jc_event_integer(event, "order", site->order);
    jc_event_integer(event, "code", code);
}

static void send_failure(const struct site *site, const struct jc_failure *failure, bool sticky)
{
    struct jc_event event;
    char cause[512] = "", words[1024];

    begin_site_event(&event, JC_EVENT_FAILURE, site, failure->code);
    jc_event_string(&event, "call", failure->call);
    jc_event_string(&event, "name", failure->name);
    jc_event_string(&event, "text", failure->text);
    jc_event_bool(&event, "sticky", sticky);
    jc_event_bool(&event, "probe", is_probe(failure));
    jc_event_stack(&event, failure->stack);
    if (failure->describe)
        failure->describe(failure, &event, cause, sizeof cause);
    if (cause[0])
        jc_event_string(&event, "cause", cause);
    snprintf(words, sizeof words, "%s failed with %s: %s",
             failure->call ? failure->call : "a kernel", failure->name,
             cause[0] ? cause : failure->text);
    if (!is_probe(failure))
        jc_event_send_failure(&event, false, words);
    else if (!jc_event_send(&event))
        jc_event_say("%s", words);
}

static _Thread_local bool is_hushed;

void jc_status_hush(bool hushes)
{
    is_hushed = hushes;
}

void jc_status_failed(const struct jc_failure *failure)
{
    if (failure->code == 0 || failure->code == NOT_READY ||
        (is_hushed && !jc_status_is_fault(failure->code)))
        return;

    bool sticky = jc_status_is_fault(failure->code) || is_unavailable(failure->code);
    uint64_t place = (sticky ? 0 : jc_stack_hash(failure->stack)) << 1 | is_probe(failure);

    pthread_mutex_lock(&lock);
    forget_old_news();

    const struct site *site = record(&failures, place << 16 ^ (uint64_t)failure->code);
    if (site)
        send_failure(site, failure, sticky);
    pthread_mutex_unlock(&lock);
}

void jc_status_looked(int code, const struct jc_stack *stack)
{
    struct jc_event event;

    if (code == 0 || code == NOT_READY)
        return;
    pthread_mutex_lock(&lock);
    uint64_t key = jc_stack_hash(stack) << 16 ^ (uint64_t)code;
    const struct site *site = failures.count ? record(&looks, key) : NULL;
    if (site) {
        begin_site_event(&event, JC_EVENT_LOOKED, site, code);
        jc_event_stack(&event, stack);
        jc_event_send(&event);
    }
    pthread_mutex_unlock(&lock);
}

static void flush(struct table *table)
{
    for (int i = 0; i < table->count; i++)
        if (table->sites[i].unsent)
            send_count(&table->sites[i]);
}

/* Takes no lock: a crash may have come while another thread held it. */
__attribute__((destructor)) void jc_status_flush(void)
{
    flush(&failures);
    flush(&looks);
}
