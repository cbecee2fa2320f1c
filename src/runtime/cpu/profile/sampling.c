/*
 * Threads run one after another here, so a warp's requests have to be put together afterwards:
 * the nth time that each of its lanes executes an instruction counts as one request.
 */
#include "cpu/profile/sampling.h"

#include "common/event.h"
#include "cpu/profile/arrays.h"
#include "cpu/profile/statements.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SECTOR = 32, BANKS = 32, BANK_WIDTH = 4 };
enum { WARPS = 8, ROUNDS = 32, SITES_PER_BLOCK = 256, SITE_LIMIT = 1024 };
enum { BLOCKS_PER_LAUNCH = 4, BLOCKS_PER_KERNEL = 64, KERNEL_LIMIT = 256 };

enum detail { DETAIL_UNKNOWN, DETAIL_NONE, DETAIL_ACCESSES, DETAIL_LINES };

/* One instruction's accesses to one array. */
struct site {
    const struct jc_kernel_entry *kernel;
    const void *code;
    struct jc_array array;
    unsigned argument_count;
    bool is_shared, is_write;
    long long requests, cost, least;
};

struct trace {
    struct site site;
    size_t width;
    unsigned char rounds[WARPS][JC_WARP_SIZE];
    uintptr_t offsets[WARPS][ROUNDS][JC_WARP_SIZE];
};

struct jc_sample {
    struct trace *traces[SITES_PER_BLOCK];
    int count;
    struct jc_given_arrays given;
};

__thread struct jc_sample *jc_sample;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct site sites[SITE_LIMIT];
static int site_count;
static struct {
    const struct jc_kernel_entry *kernel;
    int blocks;
} budgets[KERNEL_LIMIT];
static _Atomic enum detail answer;

void jc_sampling_reset(void)
{
    answer = DETAIL_UNKNOWN;
    site_count = 0;
    memset(budgets, 0, sizeof budgets);
}

static enum detail wanted_detail(void)
{
    if (answer == DETAIL_UNKNOWN) {
        const char *wanted = getenv("JUPYTER_CUDA_PROFILE");

        answer = !wanted                           ? DETAIL_NONE
                 : strcmp(wanted, "lines") == 0    ? DETAIL_LINES
                 : strcmp(wanted, "accesses") == 0 ? DETAIL_ACCESSES
                                                   : DETAIL_NONE;
    }
    return answer;
}

bool jc_sampling_is_on(void)
{
    return wanted_detail() != DETAIL_NONE;
}

bool jc_sampling_wants_lines(void)
{
    return wanted_detail() == DETAIL_LINES;
}

static bool is_same_site(const struct site *left, const struct site *right)
{
    return left->code == right->code && left->is_shared == right->is_shared &&
           left->is_write == right->is_write && left->kernel == right->kernel &&
           jc_arrays_are_same(&left->array, &right->array);
}

/* A GPU moves a larger structure a word at a time; the first word stands for the rest. */
static size_t width_of(const struct jc_access *access)
{
    size_t size = access->size;

    return size <= 16 && (size & (size - 1)) == 0 ? size : BANK_WIDTH;
}

static struct trace *trace_for(const struct jc_access *access, bool is_shared)
{
    struct site site = {.kernel = jc_self->launch->kernel,
                        .code = access->site,
                        .is_shared = is_shared,
                        .is_write = access->is_write,
                        .array = jc_arrays_find(&jc_sample->given, access),
                        .argument_count = jc_self->launch->code.parameter_count};

    for (int i = 0; i < jc_sample->count; i++)
        if (is_same_site(&jc_sample->traces[i]->site, &site))
            return jc_sample->traces[i];
    if (jc_sample->count == SITES_PER_BLOCK)
        return NULL;

    struct trace *trace = jc_sample->traces[jc_sample->count++] = jc_calloc(1, sizeof *trace);
    trace->site = site;
    trace->width = width_of(access);
    return trace;
}

void jc_sampling_add(const struct jc_access *access, bool is_shared, uintptr_t offset)
{
    unsigned thread = jc_block_thread_number();
    unsigned warp = thread / JC_WARP_SIZE, lane = thread % JC_WARP_SIZE;
    bool is_atomic = access->manner >= JC_MANNER_COUNTING;
    struct trace *trace = warp < WARPS && !is_atomic ? trace_for(access, is_shared) : NULL;

    if (trace && trace->rounds[warp][lane] < ROUNDS)
        trace->offsets[warp][trace->rounds[warp][lane]++][lane] = offset;
}

/* Returns how many different units the offsets lie in, and leaves their numbers in `units`. */
static int distinct_units(const uintptr_t *offsets, int count, size_t unit, uintptr_t *units)
{
    int found = 0;

    for (int i = 0; i < count; i++) {
        int same = 0;

        while (same < found && units[same] != offsets[i] / unit)
            same++;
        if (same == found)
            units[found++] = offsets[i] / unit;
    }
    return found;
}

static void price_global(struct trace *trace, const uintptr_t *offsets, int count)
{
    uintptr_t units[JC_WARP_SIZE];
    size_t bytes = (size_t)distinct_units(offsets, count, trace->width, units) * trace->width;

    trace->site.cost += distinct_units(offsets, count, SECTOR, units);
    trace->site.least += (long long)((bytes + SECTOR - 1) / SECTOR);
}

/* Lanes that want the same word share it. Wide accesses go half or a quarter of a warp at once. */
static void price_shared(struct trace *trace, const uintptr_t *offsets, int count)
{
    size_t width = trace->width > BANK_WIDTH ? trace->width : BANK_WIDTH;
    int together = (int)(BANKS * BANK_WIDTH / width);

    for (int first = 0; first < count; first += together) {
        uintptr_t units[JC_WARP_SIZE];
        int queues[BANKS] = {0}, longest = 0;
        int found = distinct_units(
            offsets + first, count - first < together ? count - first : together, width, units);

        for (int i = 0; i < found; i++)
            if (++queues[units[i] % (unsigned)together] > longest)
                longest++;
        trace->site.cost += longest;
        trace->site.least++;
    }
}

static void price(struct trace *trace)
{
    for (int warp = 0; warp < WARPS; warp++) {
        for (int round = 0; round < ROUNDS; round++) {
            uintptr_t offsets[JC_WARP_SIZE];
            int count = 0;

            for (int lane = 0; lane < JC_WARP_SIZE; lane++)
                if (trace->rounds[warp][lane] > round)
                    offsets[count++] = trace->offsets[warp][round][lane];
            if (!count)
                break;
            trace->site.requests++;
            (trace->site.is_shared ? price_shared : price_global)(trace, offsets, count);
        }
    }
}

static void add_to_sums(const struct site *site)
{
    int index = 0;

    pthread_mutex_lock(&lock);
    while (index < site_count && !is_same_site(&sites[index], site))
        index++;
    if (index < site_count) {
        sites[index].requests += site->requests;
        sites[index].cost += site->cost;
        sites[index].least += site->least;
    } else if (site_count < SITE_LIMIT) {
        sites[site_count++] = *site;
    }
    pthread_mutex_unlock(&lock);
}

static bool take_from_budget(const struct jc_kernel_entry *kernel)
{
    int index = 0;

    pthread_mutex_lock(&lock);
    while (index < KERNEL_LIMIT && budgets[index].kernel && budgets[index].kernel != kernel)
        index++;

    bool is_left = index < KERNEL_LIMIT && budgets[index].blocks < BLOCKS_PER_KERNEL;
    if (is_left) {
        budgets[index].kernel = kernel;
        budgets[index].blocks++;
    }
    pthread_mutex_unlock(&lock);
    return is_left;
}

/* An odd stride keeps the chosen blocks of a square grid out of a single column. */
static bool is_chosen(const struct jc_launch *launch, uint64_t number)
{
    uint64_t stride = jc_launch_blocks(launch) / BLOCKS_PER_LAUNCH | 1;

    return number % stride == 0 && take_from_budget(launch->kernel);
}

void jc_sampling_run_block(struct jc_block *block, uint64_t number)
{
    if (!is_chosen(block->launch, number)) {
        jc_block_run(block, number);
        return;
    }

    struct jc_sample *sample = jc_calloc(1, sizeof *sample);
    sample->given = jc_arrays_given_to(block->launch);
    jc_sample = sample;
    jc_statements_begin_sample();
    jc_block_run(block, number);
    jc_statements_end_sample();
    jc_sample = NULL;
    for (int i = 0; i < sample->count; i++) {
        price(sample->traces[i]);
        add_to_sums(&sample->traces[i]->site);
        free(sample->traces[i]);
    }
    free(sample->given.items);
    free(sample);
}

void jc_sampling_send(void)
{
    struct jc_event event;

    pthread_mutex_lock(&lock);
    for (const struct site *site = sites; site < sites + site_count; site++) {
        jc_event_begin(&event, JC_EVENT_PROFILE_ACCESS);
        jc_event_string(&event, "kernel", site->kernel->symbol);
        jc_event_string(&event, "space", site->is_shared ? "shared" : "global");
        jc_event_string(&event, "action", site->is_write ? "write" : "read");
        jc_event_integer(&event, "requests", site->requests);
        jc_event_integer(&event, "cost", site->cost);
        jc_event_integer(&event, "least", site->least);
        jc_event_stack(&event, &(struct jc_stack){1, {(void *)site->code}});
        jc_arrays_describe(&event, &site->array, site->kernel, site->argument_count);
        jc_event_send(&event);
    }
    pthread_mutex_unlock(&lock);
}
