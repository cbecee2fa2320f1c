/*
 * What libmeasure.so offers to notebook.h and to the Python package. It sends and prints nothing.
 * Programs of earlier releases load it too, so a function here never changes.
 */
#ifndef JUPYTER_CUDA_MEASURE_H
#define JUPYTER_CUDA_MEASURE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In a run that a profiler or a checker watches, this has the work done once and not timed. */
#define JC_BENCH_ONCE_VARIABLE "JUPYTER_CUDA_BENCH_ONCE"

enum { JC_MEASURE_TEXT_SIZE = 2048 };
/* In place of a stream, it has the host's clock time the work. */
enum { JC_UNKNOWN_STREAM = -1 };

enum jc_timer_step {
    JC_TIMER_DONE,
    JC_TIMER_WORK,
    JC_TIMER_WORK_AND_WAIT /* and then wait for the device */
};

struct jc_timer;

struct jc_timer *jc_timer_begin(void *jc_stream, int jc_flushes, double jc_flops, double jc_bytes,
                                int jc_is_fp64);
/* Ends the sample that is running, and says whether to do the work once more. */
int jc_timer_next(struct jc_timer *jc_timer);
/*
 * Frees the timer, done or not, and returns the median in seconds or NaN. Writes the members of a
 * "bench" event as JSON, and the same in words.
 */
double jc_timer_end(struct jc_timer *jc_timer, char *jc_members, char *jc_words);

/* In host memory. */
struct jc_compared {
    const void *jc_data;
    int jc_kind, jc_size; /* as in nb_numbers */
};

/* Of `jc_count` elements with so many numbers each. A NaN stands for a tolerance's default. */
int jc_compare(const struct jc_compared *jc_got, const struct jc_compared *jc_expected,
               size_t jc_count, int jc_channels, double jc_rtol, double jc_atol, char *jc_words);

/* Has the process end with status 1, whatever main returns. */
void jc_fail_at_exit(void);

#ifdef __cplusplus
}
#endif

#endif
