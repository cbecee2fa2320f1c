/* Keeps the jobs that nobody has waited for, and reports who else uses their memory. */
#include "cpu/check/pending.h"

#include "common/crash.h"
#include "cpu/check/finding.h"
#include "cpu/check/scrutiny.h"
#include "cpu/memory/curtain.h"
#include "cpu/memory/guard.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLED_JOBS = 64, MOST_JOBS = 1024, CALLS_ALWAYS_PICKED = 16, FLAG_BYTES = 8 };

static const char *const actions[JC_USE_COUNT] = {"read", "write", "atomic", "write"};

/* The oldest first. */
static struct jc_job *jobs[MOST_JOBS];
static size_t job_count;
static unsigned running_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static __thread struct {
    struct jc_job *job;
    bool is_sampled;
} running;

/* Thrust's algorithms run as host code here, and wait unseen where they would on a GPU. */
static bool is_on(void)
{
    return jc_program.checks != JC_CHECKS_OFF && !jc_guard_is_lifted();
}

static void drop(size_t index)
{
    jc_footprint_release(&jobs[index]->footprint);
    free(jobs[index]);
    memmove(&jobs[index], &jobs[index + 1], (--job_count - index) * sizeof(struct jc_job *));
}

static void hide(const struct jc_job *job)
{
    for (int use = 0; use < JC_USE_COUNT; use++)
        for (size_t i = 0; i < job->footprint.uses[use].count; i++)
            jc_curtain_add(job->footprint.uses[use].items[i].start,
                           job->footprint.uses[use].items[i].end, use == JC_USE_READ);
}

static void hide_anew(void)
{
    jc_curtain_clear();
    for (size_t i = 0; i < job_count; i++)
        hide(jobs[i]);
    if (!running_count)
        jc_curtain_close();
}

/* NULL stands for all work. */
static void await(const struct jc_moment *moment)
{
    size_t before = job_count;

    jc_timeline_hold_host(moment);
    for (size_t i = job_count; i-- > 0;)
        if (jc_timeline_is_before_host(jobs[i]->step))
            drop(i);
    if (job_count != before)
        hide_anew();
}

static void await_step(struct jc_step step)
{
    struct jc_moment moment = {0};

    moment.finished[step.track] = step.number;
    await(&moment);
}

void jc_pending_begin(struct jc_job *job)
{
    if (!is_on())
        return;
    running.job = job;
    running.is_sampled =
        job->kernel || jc_scrutiny_picks(jc_stack_hash(&job->stack), CALLS_ALWAYS_PICKED);
    pthread_mutex_lock(&lock);
    job->step = jc_timeline_add(job->track);
    running_count++;
    jc_curtain_open();
    pthread_mutex_unlock(&lock);
}

struct jc_footprint *jc_pending_footprint(void)
{
    return running.job ? &running.job->footprint : NULL;
}

void jc_pending_add(const void *start, size_t size, bool is_write)
{
    if (running.job && running.is_sampled && jc_allocation_at(start))
        jc_footprint_add(&running.job->footprint, is_write ? JC_USE_WRITE : JC_USE_READ,
                         (struct jc_range){(uintptr_t)start, (uintptr_t)start + size});
}

/* One side of a clash. */
struct party {
    const struct jc_job *job;
    enum jc_use use;
};

static void add_party(struct jc_event *event, const void *context)
{
    const struct party *party = context;

    jc_event_open_object(event, "other");
    jc_event_string(event, "kernel", party->job->kernel);
    jc_event_string(event, "call", party->job->call);
    jc_event_string(event, "action", actions[party->use]);
    jc_event_string(event, "stream",
                    party->job->track.number == JC_LEGACY_TRACK ? "default"
                    : party->job->track.is_blocking             ? "blocking"
                                                                : "non-blocking");
    jc_event_stack(event, &party->job->stack);
    jc_event_close(event);
}

static void report(struct jc_finding finding, struct party other, uintptr_t address)
{
    finding.warns = true;
    finding.site = (const void *)(jc_stack_hash(finding.stack) + jc_stack_hash(&other.job->stack));
    finding.address = (const void *)address;
    finding.allocation = jc_allocation_near(finding.address);
    finding.describe = add_party;
    finding.context = &other;
    jc_finding_report(&finding);
}

/* Kernels in several streams may all raise one flag. */
static bool is_common_flag(struct party mine, struct party other, struct jc_range range)
{
    return mine.use == JC_USE_WRITE && other.use == JC_USE_WRITE && mine.job->kernel &&
           other.job->kernel && range.end - range.start <= FLAG_BYTES;
}

static bool report_clash(struct party mine, struct party other)
{
    const struct jc_ranges *ranges = &mine.job->footprint.uses[mine.use];

    if (mine.use == other.use && mine.use != JC_USE_WRITE)
        return false;
    for (size_t i = 0; i < ranges->count; i++) {
        const struct jc_range *range = &ranges->items[i];
        const struct jc_range *found =
            jc_ranges_find(&other.job->footprint.uses[other.use], *range);

        if (!found || is_common_flag(mine, other, *range))
            continue;
        report((struct jc_finding){.kind = "stream_race",
                                   .stack = &mine.job->stack,
                                   .action = actions[mine.use],
                                   .call = mine.job->call,
                                   .kernel = mine.job->kernel,
                                   .pattern = mine.job->track.number == JC_LEGACY_TRACK
                                                  ? "default_stream"
                                                  : NULL},
               other, found->start > range->start ? found->start : range->start);
        return true;
    }
    return false;
}

static void check_against(const struct jc_job *job, const struct jc_job *earlier)
{
    if (jc_timeline_is_before_track(earlier->step, job->track) ||
        (earlier->footprint.signals && job->footprint.listens))
        return;
    for (int mine = 0; mine <= JC_USE_ATOMIC; mine++)
        for (int theirs = 0; job->footprint.uses[mine].count && theirs <= JC_USE_ATOMIC; theirs++)
            if (report_clash((struct party){job, (enum jc_use)mine},
                             (struct party){earlier, (enum jc_use)theirs}))
                return;
}

static void keep(const struct jc_job *job)
{
    for (size_t i = 0; i < job_count; i++)
        check_against(job, jobs[i]);
    if (job_count >= (jc_program.checks == JC_CHECKS_ALL ? MOST_JOBS : MOST_SAMPLED_JOBS))
        drop(0);
    jobs[job_count++] = jc_duplicate(job, sizeof *job);
    hide(job);
}

void jc_pending_end(struct jc_job *job)
{
    if (running.job != job)
        return;
    running.job = NULL;
    jc_footprint_finish(&job->footprint);
    pthread_mutex_lock(&lock);
    jc_curtain_earn(job->footprint.threads, !jc_footprint_is_empty(&job->footprint));
    if (!jc_footprint_is_empty(&job->footprint))
        keep(job);
    /* The host may learn from the kernel itself how far it has come. */
    if (job->footprint.signals_host) {
        struct jc_moment end = jc_timeline_end_of(job->track);

        await(&end);
    }
    if (running_count && --running_count == 0)
        jc_curtain_close();
    pthread_mutex_unlock(&lock);
}

void jc_pending_mark(struct jc_track track, struct jc_mark *mark)
{
    if (!is_on())
        return;
    pthread_mutex_lock(&lock);
    mark->step = jc_timeline_add(track);
    mark->moment = jc_timeline_end_of(track);
    pthread_mutex_unlock(&lock);
}

void jc_pending_follow(struct jc_track track, const struct jc_mark *mark)
{
    pthread_mutex_lock(&lock);
    jc_timeline_hold_track(track, &mark->moment);
    pthread_mutex_unlock(&lock);
}

bool jc_pending_has_passed(const struct jc_mark *mark)
{
    pthread_mutex_lock(&lock);
    bool has = !is_on() || jc_timeline_is_before_host(mark->step);
    pthread_mutex_unlock(&lock);
    return has;
}

void jc_pending_await_mark(const struct jc_mark *mark)
{
    pthread_mutex_lock(&lock);
    await(&mark->moment);
    pthread_mutex_unlock(&lock);
}

void jc_pending_await_track(struct jc_track track)
{
    pthread_mutex_lock(&lock);
    struct jc_moment end = jc_timeline_end_of(track);
    await(&end);
    pthread_mutex_unlock(&lock);
}

void jc_pending_await_all(void)
{
    pthread_mutex_lock(&lock);
    await(NULL);
    pthread_mutex_unlock(&lock);
}

void jc_pending_reset(void)
{
    running.job = NULL;
    running_count = 0;
    jc_pending_await_all();
    jc_curtain_renew();
}

void jc_pending_forget(struct jc_range range)
{
    pthread_mutex_lock(&lock);
    for (size_t i = job_count; i-- > 0;) {
        bool touches = false;

        for (int use = 0; use < JC_USE_COUNT; use++)
            touches |= jc_ranges_find(&jobs[i]->footprint.uses[use], range) != NULL;
        if (touches)
            drop(i);
    }
    hide_anew();
    pthread_mutex_unlock(&lock);
}

/* The newest job that the host gets in the way of, and its range; or NULL. */
static const struct jc_range *find_for_host(struct jc_range range, bool is_write,
                                            struct party *other)
{
    for (size_t i = job_count; i-- > 0;) {
        for (int use = JC_USE_COUNT; use-- > (is_write ? JC_USE_READ : JC_USE_WRITE);) {
            const struct jc_range *found = jc_ranges_find(&jobs[i]->footprint.uses[use], range);

            *other = (struct party){jobs[i], (enum jc_use)use};
            if (found)
                return found;
        }
    }
    return NULL;
}

static void check_host(struct jc_range range, bool is_write, const void *context)
{
    struct party other;
    const struct jc_range *found = is_on() ? find_for_host(range, is_write, &other) : NULL;
    struct jc_stack stack;

    if (!found)
        return;
    if (context)
        jc_crash_stack(&stack, context);
    else
        jc_stack_capture(&stack);
    if (jc_program.host_may_poll && found->end - found->start <= FLAG_BYTES) {
        struct jc_moment end = jc_timeline_end_of(other.job->track);

        await(&end);
        return;
    }
    report((struct jc_finding){.kind = "unfinished",
                               .stack = &stack,
                               .action = actions[is_write ? JC_USE_WRITE : JC_USE_READ]},
           other, found->start > range.start ? found->start : range.start);
    /* One wait is missing, however much the host goes on to use. */
    await_step(other.job->step);
}

bool jc_pending_admit_host(const void *start, size_t size, bool is_write, const void *context)
{
    struct jc_range range = {(uintptr_t)start, (uintptr_t)start + size};

    pthread_mutex_lock(&lock);
    check_host(range, is_write, context);

    bool is_open = jc_curtain_lift(range.start, range.end);
    pthread_mutex_unlock(&lock);
    return is_open;
}
