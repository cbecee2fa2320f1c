/* Runs a grid's blocks on the calling thread and on a worker for each further core. */
#include "cpu/executor/grid.h"

#include "cpu/check/finding.h"
#include "cpu/check/pending.h"
#include "cpu/check/race.h"
#include "cpu/check/rivals.h"
#include "cpu/check/scrutiny.h"
#include "cpu/check/shadow.h"
#include "cpu/check/short_fill.h"
#include "cpu/check/waiting.h"
#include "cpu/debug/stepping.h"
#include "cpu/executor/errand.h"
#include "cpu/executor/fault.h"
#include "cpu/executor/output.h"
#include "cpu/executor/progress.h"
#include "cpu/hardware.h"
#include "cpu/profile/sampling.h"
#include "cpu/profile/statements.h"
#include "cpu/util.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum {
    BASE_STACK_BYTES = 64 * 1024,
    /* This code's frames are larger than a GPU's, for which a program sets the limit. */
    STACK_LIMIT_FACTOR = 8,
    SIGNAL_STACK_BYTES = 128 * 1024,
    BLOCKS_TAKEN_SINGLY = 2048,
    LARGEST_BATCH = 64,
    /* Outside these, a stack for every thread is quicker than copying the stacks at each turn. */
    FEWEST_SHARING_THREADS_A_CORE = 4096,
    MOST_COPIED_BYTES_A_THREAD = 400,
    SECONDS_BEFORE_OWN_STACKS = 1,
};

/* In nanoseconds. */
static const int64_t PAUSE = 1000;
static const int64_t IDLE_WAIT_BEFORE_HELP = 200000, BUSY_WAIT_BEFORE_HELP = 20000000;
static const int64_t LONGEST_ROUND_OF_POLLS = 2000000, WAIT_BEFORE_GIVING_UP = 5000000000;
static const int64_t LONGEST_TURN = 20000000;

/*
 * A cooperative launch has a worker for each block, and a stack for each thread of them all would
 * be far more pages than the caches and the TLB hold. So they take turns on a set for each core.
 */
struct common_stacks {
    pthread_mutex_t turn;
    struct jc_stack_store store;
    unsigned users; /* that have joined in this launch */
};

struct worker {
    struct jc_block block; /* first, so that a block leads to its worker */
    struct worker *next;
    bool is_active;
    _Atomic int64_t idle_since; /* 0 unless its threads do nothing but poll */
    _Atomic int64_t polled_at, polled_before;
    int64_t cpu_time;
    struct common_stacks *common; /* NULL if no other uses its stacks */
    int64_t turn_began_at;
    struct jc_stack_store own_stacks;
    char signal_stack[SIGNAL_STACK_BYTES];
};

static struct {
    pthread_mutex_t turn; /* held while a grid runs */
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work, has_ended, has_gathered;
    struct worker *workers; /* the last is lent to whichever thread launches */
    struct worker *lent;
    struct common_stacks *common; /* for each core */
    unsigned helper_count, invitations, active_helpers;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
          PTHREAD_COND_INITIALIZER, .has_gathered = PTHREAD_COND_INITIALIZER};

static struct {
    const struct jc_launch *launch;
    uint64_t block_count;
    _Atomic uint64_t batch;
    size_t stack_bytes;
    struct jc_footprint *footprint;
    atomic_bool is_stopped;
    atomic_bool shares_stacks; /* for workers that have yet to start */
    atomic_uint sharers;
    /* These are guarded by the pool's lock. */
    uint64_t gathered, departed, gatherings;
    uint64_t seen_next;
    int64_t seen_at;
    int64_t progressed_at; /* when a block was last seen to start or to get on */
} grid;

/* The next block to start. All workers write it, so it keeps out of the grid's cache lines. */
static _Alignas(128) struct {
    _Atomic uint64_t block;
    char padding[120];
} next_up;

/* Under --check one worker runs at a time, since all of them use the records of global memory. */
static pthread_mutex_t baton = PTHREAD_MUTEX_INITIALIZER;

static void take_turn(struct worker *worker)
{
    if (jc_program.checks == JC_CHECKS_ALL)
        pthread_mutex_lock(&baton);
    if (worker->common) {
        pthread_mutex_lock(&worker->common->turn);
        worker->turn_began_at = jc_nanoseconds();
    }
}

static void end_turn(struct worker *worker)
{
    if (jc_program.checks == JC_CHECKS_ALL)
        pthread_mutex_unlock(&baton);
    if (worker->common)
        pthread_mutex_unlock(&worker->common->turn);
}

/* NULL where the worker is to use its own stacks. */
static struct common_stacks *take_common_stacks(void)
{
    struct common_stacks *common = &pool.common[grid.sharers++ % jc_hardware_cores()];
    struct timespec limit;

    /* Whoever has them may be spinning on this worker's block without ever calling the runtime. */
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += SECONDS_BEFORE_OWN_STACKS;
    if (pthread_mutex_timedlock(&common->turn, &limit) != 0)
        return NULL;
    if (grid.shares_stacks) {
        common->users++;
        return common;
    }
    pthread_mutex_unlock(&common->turn);
    return NULL;
}

static void take_first_turn(struct worker *worker)
{
    if (jc_program.checks == JC_CHECKS_ALL)
        pthread_mutex_lock(&baton);
    worker->common = grid.shares_stacks ? take_common_stacks() : NULL;
    if (worker->common)
        worker->turn_began_at = jc_nanoseconds();
    jc_stacks_reset(&worker->block.stacks,
                    worker->common ? &worker->common->store : &worker->own_stacks,
                    grid.stack_bytes);
}

/* Ends the turn of a worker whose block is not over. Large frames end the sharing of stacks. */
static void interrupt_turn(struct jc_block *block)
{
    struct worker *worker = (struct worker *)block;

    if (worker->common &&
        block->errand.saved_bytes > (size_t)block->thread_count * MOST_COPIED_BYTES_A_THREAD)
        grid.shares_stacks = false;

    bool keeps_stacks = worker->common && !grid.shares_stacks && worker->common->users == 1;
    end_turn(worker);
    if (keeps_stacks)
        worker->common = NULL;
}

/* `wait` interrupts the worker's turn and takes another. */
static void wait_aside(struct jc_block *block, void (*wait)(struct jc_block *))
{
    if (((struct worker *)block)->common)
        jc_errand_ask(block, wait);
    else
        wait(block);
}

static void note_departure(void)
{
    pthread_mutex_lock(&pool.lock);
    grid.departed++;
    pthread_cond_broadcast(&pool.has_gathered);
    pthread_mutex_unlock(&pool.lock);
}

static void run_blocks(struct worker *worker)
{
    void (*run_block)(struct jc_block *, uint64_t) =
        jc_sampling_is_on() ? jc_sampling_run_block : jc_block_run;
    bool counts_statements = jc_sampling_wants_lines();

    take_first_turn(worker);
    jc_device_access_begin();
    jc_block_enter(&worker->block, grid.launch);
    worker->block.checks.ranges.footprint = grid.footprint;
    if (counts_statements)
        jc_statements_begin(grid.launch);
    while (!grid.is_stopped) {
        uint64_t batch = grid.batch, first = atomic_fetch_add(&next_up.block, batch);

        if (first >= grid.block_count)
            break;
        for (uint64_t i = first; i < first + batch && i < grid.block_count && !grid.is_stopped;
             i++) {
            atomic_store_explicit(&worker->idle_since, 0, memory_order_relaxed);
            run_block(&worker->block, i);
            if (grid.launch->shape.is_cooperative)
                note_departure();
        }
    }
    if (counts_statements)
        jc_statements_end();
    jc_block_leave();
    jc_device_access_end();
    end_turn(worker);
}

static void *help(void *argument)
{
    struct worker *worker = argument;

    sigaltstack(&(stack_t){.ss_sp = worker->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.invitations)
            pthread_cond_wait(&pool.has_work, &pool.lock);
        pool.invitations--;
        pool.active_helpers++;
        worker->is_active = true;
        pthread_mutex_unlock(&pool.lock);
        run_blocks(worker);
        pthread_mutex_lock(&pool.lock);
        worker->is_active = false;
        if (--pool.active_helpers == 0)
            pthread_cond_signal(&pool.has_ended);
    }
    return NULL;
}

static struct worker *add_worker(void)
{
    struct worker *worker = jc_map(sizeof *worker);

    if (!worker)
        jc_die("ran out of memory");
#ifdef __SANITIZE_ADDRESS__
    /* The search for leaks does not look into mappings by itself. */
    __lsan_register_root_region(worker, sizeof *worker);
#endif
    worker->next = pool.workers;
    pool.workers = worker;
    return worker;
}

/* Asks `count` more helpers to join. Returns false if that many threads cannot be had. */
static bool invite(uint64_t count)
{
    for (; count > 0; count--) {
        pthread_t thread;

        if (pool.active_helpers + pool.invitations == pool.helper_count) {
            if (pthread_create(&thread, NULL, help, add_worker()) != 0)
                return false;
            pthread_detach(thread);
            pool.helper_count++;
        }
        pool.invitations++;
        pthread_cond_signal(&pool.has_work);
    }
    return true;
}

static void prepare_common_stacks(const struct jc_launch *launch)
{
    uint64_t cores = jc_hardware_cores();

    grid.shares_stacks =
        launch->shape.is_cooperative && jc_program.checks != JC_CHECKS_ALL &&
        grid.block_count * jc_launch_block_threads(launch) >= cores * FEWEST_SHARING_THREADS_A_CORE;
    if (grid.shares_stacks && !pool.common)
        pool.common = jc_calloc(cores, sizeof *pool.common);
    for (uint64_t i = 0; grid.shares_stacks && i < cores; i++)
        pool.common[i].users = 0;
    grid.sharers = 0;
}

static void prepare_grid(const struct jc_launch *launch)
{
    uint64_t cores = jc_hardware_cores();

    grid.launch = launch;
    grid.block_count = jc_launch_blocks(launch);
    /* A block may wait for a later one only in a grid that is small enough to be all resident. */
    uint64_t batch =
        grid.block_count <= BLOCKS_TAKEN_SINGLY ? 1 : 1 + grid.block_count / (cores * 512);
    grid.batch = batch < LARGEST_BATCH ? batch : LARGEST_BATCH;
    grid.stack_bytes = BASE_STACK_BYTES + jc_program.frame_bytes +
                       STACK_LIMIT_FACTOR * jc_hardware_limits[cudaLimitStackSize];
    prepare_common_stacks(launch);
    grid.is_stopped = false;
    next_up.block = grid.gathered = grid.departed = grid.seen_next = 0;
    grid.footprint = jc_pending_footprint();
    jc_race_begin_grid(grid.block_count);
    jc_shadow_begin_grid();
    jc_short_fill_note_arguments(launch);

    double sampled_part = jc_scrutiny_begin_grid(launch);
    if (grid.footprint && !grid.footprint->sampled_part)
        grid.footprint->sampled_part = sampled_part;
    if (grid.footprint)
        grid.footprint->threads += grid.block_count * jc_launch_block_threads(launch);
}

/* A fault must be handled on some other stack than the one that has just overflowed. */
static bool lend_signal_stack(struct worker *worker)
{
    static __thread bool has_own;
    stack_t present;

    has_own = has_own || (sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE));
    if (!has_own)
        sigaltstack(&(stack_t){.ss_sp = worker->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    return !has_own;
}

static void start_helpers(void)
{
    bool is_cooperative = grid.launch->shape.is_cooperative;
    uint64_t cores = jc_hardware_workers();

    pthread_mutex_lock(&pool.lock);
    if (!pool.lent)
        pool.lent = add_worker();
    pool.lent->is_active = true;
    if (!invite((is_cooperative || grid.block_count < cores ? grid.block_count : cores) - 1) &&
        is_cooperative)
        jc_die("cannot start a thread for each block of a cooperative launch");
    pthread_mutex_unlock(&pool.lock);
}

static void wait_for_helpers(void)
{
    pthread_mutex_lock(&pool.lock);
    pool.lent->is_active = false;
    pool.invitations = 0;
    while (pool.active_helpers)
        pthread_cond_wait(&pool.has_ended, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void jc_grid_run(const struct jc_launch *launch)
{
    pthread_mutex_lock(&pool.turn);
    prepare_grid(launch);
    jc_progress_begin(launch, &next_up.block, grid.batch);
    if (jc_debug_is_attached())
        jc_stepping_begin_launch(launch);
    start_helpers();

    bool has_lent_stack = lend_signal_stack(pool.lent);
    run_blocks(pool.lent);
    if (has_lent_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    wait_for_helpers();
    if (jc_debug_is_attached())
        jc_stepping_end_launch();
    jc_progress_end();
    jc_output_cut();
    jc_finding_send_counts();
    pthread_mutex_unlock(&pool.turn);
}

void jc_grid_stop(void)
{
    pthread_mutex_lock(&pool.lock);
    grid.is_stopped = true;
    pthread_cond_broadcast(&pool.has_gathered);
    pthread_mutex_unlock(&pool.lock);
}

static void gather(struct jc_block *block)
{
    interrupt_turn(block);
    pthread_mutex_lock(&pool.lock);
    uint64_t gathering = grid.gatherings;

    grid.gathered++;
    while (grid.gatherings == gathering && !grid.is_stopped &&
           grid.gathered + grid.departed < grid.block_count)
        pthread_cond_wait(&pool.has_gathered, &pool.lock);
    if (grid.gatherings == gathering && !grid.is_stopped) {
        if (grid.departed)
            jc_waiting_report_grid(block, grid.departed);
        jc_output_cut();
        grid.gathered = 0;
        grid.gatherings++;
        pthread_cond_broadcast(&pool.has_gathered);
    }
    pthread_mutex_unlock(&pool.lock);
    take_turn((struct worker *)block);
}

void jc_grid_wait(struct jc_block *block)
{
    wait_aside(block, gather);
    if (grid.is_stopped)
        jc_block_abandon();
}

/* A worker is idle while its polls come thick and fast and nothing else happens in its block. */
static void update_idleness(struct worker *worker, bool has_progressed, int64_t now)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);

    int64_t cpu_time = used.tv_sec * 1000000000LL + used.tv_nsec;
    bool is_idle = !has_progressed && cpu_time - worker->cpu_time < LONGEST_ROUND_OF_POLLS;
    if (has_progressed)
        worker->idle_since = 0;
    else if (is_idle && !worker->idle_since)
        worker->idle_since = now;
    else if (!is_idle && worker->idle_since)
        worker->idle_since += cpu_time - worker->cpu_time;
    worker->polled_before = worker->polled_at;
    worker->polled_at = now;
    worker->cpu_time = cpu_time;
}

/* Whether each has polled in vain for a whole round, and so waits for a block that is to come. */
static bool are_all_stuck(void)
{
    for (const struct worker *worker = pool.workers; worker; worker = worker->next)
        if (worker->is_active &&
            (!worker->idle_since || worker->polled_before < grid.progressed_at))
            return false;
    return true;
}

/* Where a wait is for a running block, as in a scan, more workers would only queue up behind it. */
static uint64_t helpers_wanted(const struct jc_block *block, int64_t now)
{
    uint64_t active = pool.active_helpers + 1,
             resident = jc_hardware_resident_blocks(block->launch);

    if (grid.seen_next >= grid.block_count || pool.invitations || active >= resident)
        return 0;
    if (now - grid.seen_at > IDLE_WAIT_BEFORE_HELP && are_all_stuck())
        return active < resident - active ? active : resident - active;
    return grid.block_count <= BLOCKS_TAKEN_SINGLY && now - grid.seen_at > BUSY_WAIT_BEFORE_HELP;
}

static bool is_hopeless(int64_t now)
{
    uint64_t idle = 0, active = 0;

    for (const struct worker *worker = pool.workers; worker; worker = worker->next) {
        active += worker->is_active;
        idle += worker->is_active && worker->idle_since &&
                now - worker->idle_since > WAIT_BEFORE_GIVING_UP &&
                now - worker->polled_at < WAIT_BEFORE_GIVING_UP / 2;
    }
    return idle + grid.gathered >= active && now - grid.progressed_at > WAIT_BEFORE_GIVING_UP;
}

static void pause_briefly(struct jc_block *block)
{
    interrupt_turn(block);
    nanosleep(&(struct timespec){.tv_nsec = PAUSE}, NULL);
    take_turn((struct worker *)block);
}

static void give_way(struct jc_block *block)
{
    if (block->checks.suspect.address)
        jc_rivals_settle(block, NULL);
    wait_aside(block, pause_briefly);
}

void jc_grid_note_running(struct jc_block *block)
{
    const struct worker *worker = (struct worker *)block;

    if (worker->common && jc_nanoseconds() - worker->turn_began_at > LONGEST_TURN)
        give_way(block);
}

void jc_grid_note_waiting(struct jc_block *block)
{
    struct worker *worker = (struct worker *)block;
    int64_t now = jc_nanoseconds();
    uint64_t next = next_up.block;
    /* A loop that watches only the time will end; libcu++ also reads it in waits that do not. */
    bool has_progressed =
        block->has_progressed || (block->has_read_timer && !block->has_polled_again);

    if (grid.is_stopped)
        jc_block_abandon();
    block->has_progressed = block->has_read_timer = block->has_polled_again = false;
    update_idleness(worker, has_progressed, now);
    /* A block that waits for the one before it would wait for that one's whole batch. */
    if (worker->idle_since)
        grid.batch = 1;

    pthread_mutex_lock(&pool.lock);
    if (next != grid.seen_next || has_progressed)
        grid.progressed_at = now;
    if (next != grid.seen_next) {
        grid.seen_next = next;
        grid.seen_at = now;
    }
    invite(helpers_wanted(block, now));
    bool gives_up =
        worker->idle_since && now - worker->idle_since > WAIT_BEFORE_GIVING_UP && is_hopeless(now);
    pthread_mutex_unlock(&pool.lock);

    if (gives_up) {
        jc_waiting_report_spin(next < grid.block_count);
        jc_fault_after_finding(cudaErrorLaunchTimeout);
    }
    if (worker->idle_since || jc_program.checks == JC_CHECKS_ALL)
        give_way(block);
}
