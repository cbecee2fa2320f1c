/* Judges what a program asks of cuFFT, and keeps its plans. */
#include "cpu/libs/fft/plan.h"

#include "common/library_status.h"
#include "cpu/include/jc/library.h"
#include "cpu/util.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

/* Far beyond any memory, and small enough for counts of bytes not to overflow. */
static const double MOST_ELEMENTS = 0x1p48;

/* A handle is the number of its slot, from 1. */
static struct slot {
    enum { FREE, CREATED, MADE } state;
    struct jc_fft_plan plan;
} * slots;
static size_t slot_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A call's arguments, not yet judged. */
struct request {
    const char *call;
    int rank;
    bool has_sizes, has_in, has_out;
    struct jc_fft_plan plan;
};

cufftResult jc_fft_refuse(const char *call, cufftResult status, const char *cause, ...)
{
    char text[400];
    va_list arguments;

    va_start(arguments, cause);
    vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    jc_library_failed(call, (int)status, NULL, text);
    return status;
}

static cufftResult refuse_null(const char *call)
{
    return jc_fft_refuse(call, CUFFT_INVALID_VALUE, "a pointer among its arguments is null");
}

const char *jc_fft_type_name(cufftType type)
{
    static const char *const names[] = {
        [CUFFT_C2C] = "C2C", [CUFFT_R2C] = "R2C", [CUFFT_C2R] = "C2R",
        [CUFFT_Z2Z] = "Z2Z", [CUFFT_D2Z] = "D2Z", [CUFFT_Z2D] = "Z2D"};

    return (unsigned)type <= CUFFT_Z2D ? names[type] : NULL;
}

static cufftResult load(const char *call, cufftHandle handle, struct slot *slot)
{
    pthread_mutex_lock(&lock);
    *slot = handle > 0 && (size_t)handle <= slot_count ? slots[handle - 1] : (struct slot){FREE};
    pthread_mutex_unlock(&lock);
    return slot->state != FREE ? CUFFT_SUCCESS
                               : jc_fft_refuse(call, CUFFT_INVALID_PLAN,
                                               "the plan was never made, or has been destroyed");
}

static void store(cufftHandle handle, struct slot slot)
{
    pthread_mutex_lock(&lock);
    slots[handle - 1] = slot;
    pthread_mutex_unlock(&lock);
}

static cufftHandle add(struct slot slot)
{
    size_t index = 0;

    pthread_mutex_lock(&lock);
    while (index < slot_count && slots[index].state != FREE)
        index++;
    if (index == slot_count)
        slots = jc_grow(slots, slot_count++, sizeof *slots);
    slots[index] = slot;
    pthread_mutex_unlock(&lock);
    return (cufftHandle)index + 1;
}

cufftResult jc_fft_plan_get(const char *call, cufftHandle handle, struct jc_fft_plan *plan)
{
    struct slot slot;
    cufftResult status = load(call, handle, &slot);

    *plan = slot.plan;
    return slot.state != CREATED ? status
                                 : jc_fft_refuse(call, CUFFT_INVALID_PLAN,
                                                 "the handle is empty until a call such as "
                                                 "cufftMakePlan1d has filled it");
}

static cufftResult judge(const struct request *request)
{
    const struct jc_fft_plan *plan = &request->plan;
    const char *call = request->call;
    double elements = (double)plan->batch;

    if (!jc_fft_type_name(plan->type))
        return jc_fft_refuse(call, CUFFT_INVALID_TYPE, "%d is not a type such as CUFFT_C2C",
                             (int)plan->type);
    if (request->rank < 1 || request->rank > JC_FFT_AXES)
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE, "the rank is %d, and must be 1, 2 or 3",
                             request->rank);
    if (!request->has_sizes)
        return refuse_null(call);
    for (int axis = 0; axis < JC_FFT_AXES; axis++) {
        if (plan->sizes[axis] < 1)
            return jc_fft_refuse(call, CUFFT_INVALID_SIZE, "a size is %ld, and must be at least 1",
                                 plan->sizes[axis]);
        elements *= (double)plan->sizes[axis];
    }
    if (plan->batch < 1)
        return jc_fft_refuse(call, CUFFT_INVALID_SIZE,
                             "the batch is %ld; it counts the transforms, so a single one is 1",
                             plan->batch);
    if (elements > MOST_ELEMENTS)
        return jc_fft_refuse(call, CUFFT_INVALID_SIZE, "%g elements are too many", elements);
    if (request->has_in != request->has_out)
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE,
                             "only one of inembed and onembed is null; give both or neither");
    if (plan->has_layouts && (plan->in.stride < 1 || plan->out.stride < 1 ||
                              plan->in.distance < 1 || plan->out.distance < 1))
        return jc_fft_refuse(call, CUFFT_INVALID_VALUE,
                             "with inembed and onembed, strides and distances must be at least 1");
    return jc_api_enter(call) ? CUFFT_INTERNAL_ERROR : CUFFT_SUCCESS;
}

static cufftResult create_and_make(cufftHandle *handle, struct request request)
{
    if (!handle)
        return refuse_null(request.call);

    cufftResult status = judge(&request);
    *handle = status ? 0 : add((struct slot){MADE, request.plan});
    return status;
}

/* Transforms work in the host's memory, so no plan needs a work area. */
static cufftResult estimate(struct request request, size_t *work_bytes)
{
    if (!work_bytes)
        return refuse_null(request.call);
    *work_bytes = 0;
    return judge(&request);
}

static cufftResult measure(cufftHandle handle, struct request request, size_t *work_bytes)
{
    cufftResult status = load(request.call, handle, &(struct slot){FREE});

    return status ? status : estimate(request, work_bytes);
}

static cufftResult make(cufftHandle handle, struct request request, size_t *work_bytes)
{
    struct slot slot;
    cufftResult status = load(request.call, handle, &slot);

    if (slot.state == MADE)
        return jc_fft_refuse(request.call, CUFFT_INVALID_PLAN,
                             "the handle already holds a plan; cufftCreate gives another");
    if (!status)
        status = estimate(request, work_bytes);
    request.plan.stream = slot.plan.stream;
    if (!status)
        store(handle, (struct slot){MADE, request.plan});
    return status;
}

static struct request plain(const char *call, long planes, long rows, long columns, cufftType type,
                            long batch)
{
    return (struct request){call, JC_FFT_AXES, .has_sizes = true,
                            .plan = {type, {planes, rows, columns}, .batch = batch}};
}

#define DEFINE_DESCRIBER(name, Integer)                                                            \
    static struct request name(const char *call, JC_FFT_MANY(Integer))                             \
    {                                                                                              \
        struct jc_fft_plan plan = {type,                                                           \
                                   {1, 1, 1},                                                      \
                                   batch,                                                          \
                                   in_extents && out_extents,                                      \
                                   .in = {{1, 1, 1}, in_stride, in_distance},                      \
                                   .out = {{1, 1, 1}, out_stride, out_distance}};                  \
        for (int i = 0; sizes && rank <= JC_FFT_AXES && i < rank; i++) {                           \
            int axis = JC_FFT_AXES - rank + i;                                                     \
            plan.sizes[axis] = sizes[i];                                                           \
            plan.in.extents[axis] = in_extents ? in_extents[i] : 0;                                \
            plan.out.extents[axis] = out_extents ? out_extents[i] : 0;                             \
        }                                                                                          \
        return (struct request){call, rank, sizes, in_extents, out_extents, plan};                 \
    }

DEFINE_DESCRIBER(many, int)
DEFINE_DESCRIBER(many_wide, long long)

#define MANY_ARGUMENTS                                                                             \
    __func__, rank, sizes, in_extents, in_stride, in_distance, out_extents, out_stride,            \
        out_distance, type, batch

#define DEFINE_PLANNERS(way, request, ...)                                                         \
    cufftResult cufftPlan##way(cufftHandle *handle, __VA_ARGS__)                                   \
    {                                                                                              \
        return create_and_make(handle, request);                                                   \
    }                                                                                              \
    cufftResult cufftMakePlan##way(cufftHandle handle, __VA_ARGS__, size_t *work_bytes)            \
    {                                                                                              \
        return make(handle, request, work_bytes);                                                  \
    }                                                                                              \
    cufftResult cufftGetSize##way(cufftHandle handle, __VA_ARGS__, size_t *work_bytes)             \
    {                                                                                              \
        return measure(handle, request, work_bytes);                                               \
    }                                                                                              \
    cufftResult cufftEstimate##way(__VA_ARGS__, size_t *work_bytes)                                \
    {                                                                                              \
        return estimate(request, work_bytes);                                                      \
    }

DEFINE_PLANNERS(1d, plain(__func__, 1, 1, size, type, batch), JC_FFT_1D)
DEFINE_PLANNERS(2d, plain(__func__, 1, rows, columns, type, 1), JC_FFT_2D)
DEFINE_PLANNERS(3d, plain(__func__, planes, rows, columns, type, 1), JC_FFT_3D)
DEFINE_PLANNERS(Many, many(MANY_ARGUMENTS), JC_FFT_MANY(int))

cufftResult cufftMakePlanMany64(cufftHandle handle, JC_FFT_MANY(long long), size_t *work_bytes)
{
    return make(handle, many_wide(MANY_ARGUMENTS), work_bytes);
}

cufftResult cufftGetSizeMany64(cufftHandle handle, JC_FFT_MANY(long long), size_t *work_bytes)
{
    return measure(handle, many_wide(MANY_ARGUMENTS), work_bytes);
}

cufftResult cufftCreate(cufftHandle *handle)
{
    if (!handle)
        return refuse_null(__func__);
    *handle = add((struct slot){.state = CREATED});
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    if (handle == CUFFT_PLAN_NULL)
        return CUFFT_SUCCESS;

    cufftResult status = load(__func__, handle, &(struct slot){FREE});
    if (!status) {
        /* It frees device memory, which waits. */
        jc_device_await();
        store(handle, (struct slot){FREE});
    }
    return status;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    struct slot slot;
    cufftResult status = load(__func__, handle, &slot);

    slot.plan.stream = stream;
    if (!status)
        store(handle, slot);
    return status;
}

cufftResult cufftGetSize(cufftHandle handle, size_t *work_bytes)
{
    if (!work_bytes)
        return refuse_null(__func__);
    *work_bytes = 0;
    return jc_fft_plan_get(__func__, handle, &(struct jc_fft_plan){0});
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int is_on)
{
    (void)is_on;
    return load(__func__, handle, &(struct slot){FREE});
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area)
{
    (void)area;
    return load(__func__, handle, &(struct slot){FREE});
}

cufftResult cufftGetVersion(int *version)
{
    if (version)
        *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};

    if (!value)
        return refuse_null(__func__);
    if ((unsigned)type > PATCH_LEVEL)
        return jc_fft_refuse(__func__, CUFFT_INVALID_TYPE, "there is no such property");
    *value = parts[type];
    return CUFFT_SUCCESS;
}
