/* Runs a cuFFT plan in its stream: checks the data, packs it as complex doubles, and unpacks it. */
#include "cpu/include/jc/fft_engine.h"
#include "cpu/include/jc/library.h"
#include "cpu/libs/fft/fourier.h"
#include "cpu/libs/fft/plan.h"
#include "cpu/util.h"

#include <stdlib.h>

/* The input or the output. The spectrum of real data holds only the first half of each row. */
struct side {
    char *data;
    bool is_real, is_double;
    long row_length;
    struct jc_fft_layout layout;
};

struct job {
    const char *call;
    long sizes[JC_FFT_AXES], batch;
    bool is_inverse;
    struct side in, out;
};

static long element_size(const struct side *side)
{
    return (side->is_double ? 8L : 4L) * (side->is_real ? 1 : 2);
}

static long row_count(const struct job *job)
{
    return job->batch * job->sizes[0] * job->sizes[1];
}

/* Rows are numbered through the whole batch. */
static char *row_start(const struct job *job, const struct side *side, long row)
{
    const struct jc_fft_layout *layout = &side->layout;
    long y = row % job->sizes[1], z = row / job->sizes[1] % job->sizes[0];
    long member = row / job->sizes[1] / job->sizes[0];
    long within = (z * layout->extents[1] + y) * layout->extents[JC_FFT_LAST] * layout->stride;

    return side->data + (member * layout->distance + within) * element_size(side);
}

/* The row whose frequencies are the negatives of this one's. */
static long opposite_row(const struct job *job, long row)
{
    long rows = job->sizes[1], planes = job->sizes[0];
    long y = row % rows, z = row / rows % planes;

    return row - z * rows - y + (planes - z) % planes * rows + (rows - y) % rows;
}

/* Adjacent elements are checked as one range, so that a report gives the size that was needed. */
static bool may_touch(const struct job *job, const struct side *side, bool writes)
{
    long size = element_size(side), run = side->layout.stride == 1 ? side->row_length : 1;
    const char *start = side->data, *end = start;

    for (long row = 0; row < row_count(job); row++) {
        const char *next = row_start(job, side, row);

        for (long x = 0; x < side->row_length; x += run, next += side->layout.stride * size) {
            if (next != end) {
                if (!jc_device_range(job->call, start, (size_t)(end - start), writes))
                    return false;
                start = next;
            }
            end = next + run * size;
        }
    }
    return jc_device_range(job->call, start, (size_t)(end - start), writes);
}

static double complex get(const struct side *side, const char *row, long x)
{
    const void *at = row + x * side->layout.stride * element_size(side);

    if (side->is_double)
        return side->is_real ? *(const double *)at : *(const double complex *)at;
    return side->is_real ? *(const float *)at : *(const float complex *)at;
}

static void put(const struct side *side, char *row, long x, double complex value)
{
    void *at = row + x * side->layout.stride * element_size(side);

    if (side->is_double && side->is_real)
        *(double *)at = creal(value);
    else if (side->is_double)
        *(double complex *)at = value;
    else if (side->is_real)
        *(float *)at = (float)creal(value);
    else
        *(float complex *)at = (float complex)value;
}

/* An inverse transform is a forward one between two conjugations. */
static double complex turned(const struct job *job, double complex value)
{
    return job->is_inverse ? CMPLX(creal(value), 0 - cimag(value)) : value;
}

static void pack(const struct job *job, double complex *packed)
{
    const struct side *in = &job->in;
    long length = job->sizes[JC_FFT_LAST];

    for (long row = 0; row < row_count(job); row++) {
        const char *own = row_start(job, in, row);
        const char *opposite = row_start(job, in, opposite_row(job, row));

        for (long x = 0; x < length; x++)
            *packed++ = turned(job, x < in->row_length ? get(in, own, x)
                                                       : conj(get(in, opposite, length - x)));
    }
}

static void unpack(const struct job *job, const double complex *packed)
{
    for (long row = 0; row < row_count(job); row++, packed += job->sizes[JC_FFT_LAST]) {
        char *start = row_start(job, &job->out, row);

        for (long x = 0; x < job->out.row_length; x++)
            put(&job->out, start, x, turned(job, packed[x]));
    }
}

static void run(void *data)
{
    const struct job *job = data;
    long count = row_count(job) * job->sizes[JC_FFT_LAST];

    if (!may_touch(job, &job->in, false) || !may_touch(job, &job->out, true))
        return;

    double complex *packed = jc_calloc((size_t)count, sizeof *packed);
    pack(job, packed);
    for (long axis = 0, outer = job->batch; axis < JC_FFT_AXES; outer *= job->sizes[axis++])
        jc_fourier_along(packed, outer, job->sizes[axis], count / outer / job->sizes[axis]);
    unpack(job, packed);
    free(packed);
}

/* In place, a row of real numbers is padded to the room that its spectrum takes. */
static void lay_out(const struct jc_fft_plan *plan, const struct jc_fft_layout *asked,
                    struct side *side, const struct side *other)
{
    long length = plan->sizes[JC_FFT_LAST], half = length / 2 + 1;

    side->row_length = other->is_real ? half : length;

    long room = side->is_real && side->data == other->data ? 2 * half : side->row_length;
    struct jc_fft_layout basic = {
        {plan->sizes[0], plan->sizes[1], room}, 1, plan->sizes[0] * plan->sizes[1] * room};
    side->layout = plan->has_layouts ? *asked : basic;
}

static cufftResult execute(const char *call, cufftHandle handle, cufftType type, void *in,
                           void *out, int direction)
{
    const char *letters = jc_fft_type_name(type);
    bool is_double = type >= CUFFT_Z2Z;
    struct jc_fft_plan plan;
    cufftResult status = jc_fft_plan_get(call, handle, &plan);

    if (status)
        return status;
    if (plan.type != type)
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE,
                             "the plan was made for CUFFT_%s, so it runs with cufftExec%s",
                             jc_fft_type_name(plan.type), jc_fft_type_name(plan.type));
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE,
                             "the direction is %d, and must be CUFFT_FORWARD or CUFFT_INVERSE",
                             direction);
    if (((uintptr_t)in | (uintptr_t)out) % (is_double ? 16 : 8))
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE,
                             "the data must be aligned as a complex number is, even if it is real");
    if (!jc_fft_engine)
        jc_cannot_run(
            "cuFFT on the CPU device needs Eigen: pip install cmeel-eigen, or sudo apt "
            "install libeigen3-dev; if that is there, add -lcufft to the nvcc command that links");

    struct job job = {
        .call = call,
        .sizes = {plan.sizes[0], plan.sizes[1], plan.sizes[2]},
        .batch = plan.batch,
        .is_inverse = direction == CUFFT_INVERSE,
        .in = {in, letters[0] == 'R' || letters[0] == 'D', .is_double = is_double},
        .out = {out, letters[2] == 'R' || letters[2] == 'D', .is_double = is_double},
    };
    lay_out(&plan, &plan.in, &job.in, &job.out);
    lay_out(&plan, &plan.out, &job.out, &job.in);
    return jc_api_enter(call) || jc_stream_submit(plan.stream, run, &job, sizeof job)
               ? CUFFT_EXEC_FAILED
               : CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex *in, cufftComplex *out, int direction)
{
    return execute(__func__, handle, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle handle, cufftReal *in, cufftComplex *out)
{
    return execute(__func__, handle, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle handle, cufftComplex *in, cufftReal *out)
{
    return execute(__func__, handle, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleComplex *out,
                         int direction)
{
    return execute(__func__, handle, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal *in, cufftDoubleComplex *out)
{
    return execute(__func__, handle, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex *in, cufftDoubleReal *out)
{
    return execute(__func__, handle, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}
