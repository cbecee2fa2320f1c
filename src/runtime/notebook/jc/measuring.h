/* How nb_bench and nb_check reach libmeasure.so, and tell the notebook what it found. */
#ifndef JUPYTER_CUDA_MEASURING_H
#define JUPYTER_CUDA_MEASURING_H

#include "drawing.h"
#include "measure.h"

/* A program that jupyter-cuda has not built has none of these. The first two say if it listens. */
extern "C" int jc_report_bench(const char *, const char *) __attribute__((weak));
extern "C" int jc_report_check(int, const char *) __attribute__((weak));
extern "C" void jc_milestones_pause(bool) __attribute__((weak));

/* An option that takes any type of number, and knows when it was left out. */
struct nb_number_ {
    double nb_value;

    nb_number_() : nb_value(__builtin_nan("")) {}
    template <class nb_type,
              class = typename std::enable_if<std::is_arithmetic<nb_type>::value>::type>
    nb_number_(nb_type nb_given) : nb_value((double)nb_given)
    {
    }
};

/* It lies beside `draw`. This sets no variable, so that the program can still run in the loader. */
inline void *nb_open_measure_()
{
    const char *nb_draw = getenv("JUPYTER_CUDA_DRAW"), *nb_near = nb_draw ? nb_draw : __FILE__;
    const char *nb_slash = strrchr(nb_near, '/');
    char nb_path[4096];

    snprintf(nb_path, sizeof nb_path, "%.*s%slibmeasure.so",
             nb_slash ? (int)(nb_slash + 1 - nb_near) : 0, nb_near, nb_draw ? "" : "../../../");

    void *nb_library = dlopen(nb_path, RTLD_NOW);
    if (!nb_library) {
        fprintf(stderr,
                "nb_bench and nb_check need jupyter-cuda's library: %s. Set "
                "JUPYTER_CUDA_DRAW to the path of the draw program beside it.\n",
                dlerror());
        exit(1);
    }
    return nb_library;
}

inline void *nb_find_measure_(const char *nb_name)
{
    static void *const nb_library = nb_open_measure_();

    return dlsym(nb_library, nb_name);
}

#define NB_MEASURE_(function) ((decltype(&function))nb_find_measure_(#function))

/* Ends the timing however the work ends, since a gate may be holding the stream. */
class nb_timing_
{
public:
    nb_timing_(const char *nb_title, jc_timer *nb_begun)
        : nb_name(nb_title ? nb_title : ""), nb_timer(nb_begun),
          nb_next(NB_MEASURE_(jc_timer_next)), nb_step(JC_TIMER_DONE), nb_has_cuda(0), nb_error(0)
    {
#ifdef NB_HAS_CUDA_
        cudaDriverGetVersion(&nb_has_cuda);
#endif
        nb_wait();
        nb_error = nb_last_error();
    }
    nb_timing_(const nb_timing_ &) = delete;
    ~nb_timing_()
    {
        if (nb_timer)
            nb_finish();
    }

    bool nb_wants_work()
    {
        if (nb_step == JC_TIMER_WORK_AND_WAIT && !nb_wait())
            return false;
        if (nb_last_error() != nb_error && nb_last_error())
            return false;
        nb_step = nb_next(nb_timer);
        /* They tell which kernel has faulted, and would be timed with it. */
        if (jc_milestones_pause)
            jc_milestones_pause(nb_step == JC_TIMER_WORK);
        return nb_step != JC_TIMER_DONE;
    }

    double nb_finish()
    {
        char nb_members[JC_MEASURE_TEXT_SIZE], nb_words[JC_MEASURE_TEXT_SIZE];
        double nb_seconds = NB_MEASURE_(jc_timer_end)(nb_timer, nb_members, nb_words);

        nb_timer = NULL;
        if (jc_milestones_pause)
            jc_milestones_pause(false);
        nb_wait();
        if (!jc_report_bench || !jc_report_bench(nb_name, nb_members))
            printf("%s: %s\n", nb_name, nb_words);
        return nb_seconds;
    }

private:
    const char *nb_name;
    jc_timer *nb_timer;
    int (*nb_next)(jc_timer *);
    int nb_step, nb_has_cuda, nb_error;

#ifdef NB_HAS_CUDA_
    bool nb_wait() const
    {
        return !nb_has_cuda || cudaDeviceSynchronize() == cudaSuccess;
    }
    int nb_last_error() const
    {
        return nb_has_cuda ? (int)cudaPeekAtLastError() : 0;
    }
#else
    bool nb_wait() const
    {
        return true;
    }
    int nb_last_error() const
    {
        return 0;
    }
#endif
};

inline bool nb_settle_check_(bool nb_agrees, const char *nb_words)
{
    if (jc_report_check && jc_report_check(nb_agrees, nb_words))
        return nb_agrees;
    fprintf(nb_agrees ? stdout : stderr, "nb_check: %s\n", nb_words);
    if (!nb_agrees)
        NB_MEASURE_(jc_fail_at_exit)();
    return nb_agrees;
}

/* Plain numbers may stand against vectors, as a loaded photo's do against uchar3. */
inline int nb_channels_of_(const nb_numbers &nb_got, const nb_numbers &nb_expected)
{
    return nb_got.channels > nb_expected.channels ? nb_got.channels : nb_expected.channels;
}

/* Why the two cannot be compared, or NULL. */
inline const char *nb_refuse_check_(const nb_numbers &nb_got, const nb_numbers &nb_expected,
                                    long long nb_count, double nb_rtol, double nb_atol)
{
    if (nb_count <= 0)
        return nb_count ? "the count is negative." : "the count is 0, so nothing was compared.";
    if (!nb_got.data || !nb_expected.data)
        return nb_got.data ? "the second pointer is null." : "the first pointer is null.";
    if (nb_got.data == nb_expected.data)
        return "both arguments are the same array, which proves nothing.";
    if (nb_got.channels != nb_expected.channels && nb_got.channels > 1 && nb_expected.channels > 1)
        return "the elements of the two arrays are vectors of different lengths.";

    double nb_wanted = (double)nb_count * nb_channels_of_(nb_got, nb_expected);
    if (nb_wanted > 1e14 || (nb_got.nb_held >= 0 && nb_wanted > nb_got.nb_held) ||
        (nb_expected.nb_held >= 0 && nb_wanted > nb_expected.nb_held))
        return "the count is larger than the array. It counts elements, not bytes.";
    return nb_rtol < 0 || nb_atol < 0 ? "a tolerance is negative." : NULL;
}

inline bool nb_compare_(const nb_numbers &nb_got, const nb_numbers &nb_expected, long long nb_count,
                        double nb_rtol, double nb_atol)
{
    const char *nb_problem = nb_refuse_check_(nb_got, nb_expected, nb_count, nb_rtol, nb_atol);
    const nb_numbers *nb_arrays[] = {&nb_got, &nb_expected};
    int nb_channels = nb_channels_of_(nb_got, nb_expected);
    jc_compared nb_copies[2] = {};
    char nb_words[JC_MEASURE_TEXT_SIZE];

    for (int nb_side = 0; nb_side < 2 && !nb_problem; nb_side++) {
        const nb_numbers &nb_array = *nb_arrays[nb_side];
        size_t nb_bytes = (size_t)nb_count * nb_channels * nb_array.size;
        void *nb_copy = malloc(nb_bytes);

        nb_copies[nb_side] = jc_compared{nb_copy, nb_array.kind, nb_array.size};
        if (!nb_copy)
            nb_problem = "there is not enough memory for that count.";
        else if (!nb_fetch_(nb_copy, nb_array.data, nb_bytes))
            nb_problem = "the data could not be copied from the device.";
    }

    bool nb_agrees =
        !nb_problem && NB_MEASURE_(jc_compare)(nb_copies, nb_copies + 1, (size_t)nb_count,
                                               nb_channels, nb_rtol, nb_atol, nb_words);
    free(const_cast<void *>(nb_copies[0].jc_data));
    free(const_cast<void *>(nb_copies[1].jc_data));
    return nb_settle_check_(nb_agrees, nb_problem ? nb_problem : nb_words);
}

#endif
