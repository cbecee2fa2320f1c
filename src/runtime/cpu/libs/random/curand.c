/* cuRAND's host API. Pseudorandom results are dealt out as on a GPU: a fixed number of lanes, each
 * with a subsequence of its own, take turns to make a group of results. */
#include "cpu/include/curand.h"

#include "common/library_status.h"
#include "cpu/check/pending.h"
#include "cpu/include/jc/library.h"
#include "cpu/include/jc/random.h"
#include "cpu/libs/random/sobol.h"

#include <stdbool.h>
#include <stdlib.h>

enum { LEGACY_LANES = 4096, MRG_LANES = 81920, PHILOX_LANES = 65536, PHILOX_GROUP = 4 };

enum engine { XORWOW, PHILOX, MRG, SOBOL };

enum distribution { BITS, UNIFORM, NORMAL, LOG_NORMAL };

union lane {
    curandStateXORWOW_t xorwow;
    curandStatePhilox4_32_10_t philox;
    curandStateMRG32k3a_t mrg;
};

struct curandGenerator_st {
    enum engine engine;
    struct jc_sobol sobol;
    bool on_host;
    cudaStream_t stream;
    unsigned long long seed;
    unsigned long long offset; /* as last set, plus one for each group or point since */
    curandOrdering_t ordering;
    bool is_seeded; /* whether the lanes agree with the members above */
    size_t turn;    /* the lane that is next */
    size_t used;    /* how much of its group has been handed out */
    union lane lanes[];
};

struct request {
    struct curandGenerator_st *generator;
    enum distribution distribution;
    bool is_double; /* or, for BITS, whether words have 64 */
    void *output;
    size_t count;
    double mean;
    double deviation;
    /* A quasirandom generator's settings at the time of the call. */
    struct jc_sobol sobol;
    unsigned long long first_point;
};

static size_t lane_count(enum engine engine, curandOrdering_t ordering)
{
    if (engine == SOBOL)
        return 0;
    if (engine == PHILOX)
        return PHILOX_LANES;
    return engine == MRG && ordering != CURAND_ORDERING_PSEUDO_LEGACY ? MRG_LANES : LEGACY_LANES;
}

static union lane lane_seeded(enum engine engine, unsigned long long seed)
{
    if (engine == XORWOW)
        return (union lane){.xorwow = jc_xorwow_seeded(seed)};
    if (engine == PHILOX)
        return (union lane){.philox = jc_philox_seeded(seed)};
    return (union lane){.mrg = jc_mrg_seeded(seed)};
}

static void lane_skip(enum engine engine, union lane *lane, unsigned long long count, int doublings)
{
    if (engine == XORWOW)
        lane->xorwow = jc_xorwow_skipped(lane->xorwow, count, doublings);
    else if (engine == PHILOX)
        lane->philox = jc_philox_skipped(lane->philox, count, doublings);
    else
        lane->mrg = jc_mrg_skipped(lane->mrg, count, doublings);
}

/* Skips by the offset as if every result so far had been a 32-bit word. */
static void seed_lanes(struct curandGenerator_st *generator)
{
    static const int spacings[] = {
        [XORWOW] = JC_XORWOW_SEQUENCE, [PHILOX] = JC_PHILOX_SEQUENCE, [MRG] = JC_MRG_SUBSEQUENCE};
    enum engine engine = generator->engine;

    if (engine == SOBOL)
        return;

    size_t lanes = lane_count(engine, generator->ordering);
    unsigned long long group = engine == PHILOX ? PHILOX_GROUP : 1;
    union lane next = lane_seeded(engine, generator->seed);
    unsigned long long turns = generator->offset / group;

    lane_skip(engine, &next, turns / lanes * group, 0);
    for (size_t i = 0; i < lanes; i++) {
        generator->lanes[i] = next;
        if (i < turns % lanes)
            lane_skip(engine, &generator->lanes[i], group, 0);
        lane_skip(engine, &next, 1, spacings[engine]);
    }
    generator->turn = turns % lanes;
    generator->used = generator->offset % group;
    generator->is_seeded = true;
}

static unsigned draw_word(enum engine engine, union lane *lane)
{
    if (engine == MRG)
        return jc_mrg_word(jc_mrg_next(&lane->mrg));
    return engine == XORWOW ? jc_xorwow_next(&lane->xorwow) : jc_philox_next(&lane->philox);
}

static double draw_uniform(enum engine engine, union lane *lane, bool is_double)
{
    if (engine == MRG)
        return jc_mrg_unit(jc_mrg_next(&lane->mrg));

    unsigned word = draw_word(engine, lane);
    return is_double ? jc_unit_double(word, draw_word(engine, lane)) : jc_unit_float(word);
}

static double from_standard_normal(const struct request *request, double standard)
{
    double normal = standard * request->deviation + request->mean;

    return request->distribution == LOG_NORMAL ? exp(normal) : normal;
}

/* Draws one result, or a pair of normal ones, and returns how many. */
static size_t draw(const struct request *request, union lane *lane, double *results)
{
    enum engine engine = request->generator->engine;

    if (request->distribution == BITS) {
        results[0] = draw_word(engine, lane);
        return 1;
    }
    results[0] = draw_uniform(engine, lane, request->is_double);
    if (request->distribution == UNIFORM)
        return 1;

    double turns = draw_uniform(engine, lane, request->is_double);
    if (request->is_double) {
        double2 pair = jc_normal_doubles(results[0], turns);
        results[0] = pair.x;
        results[1] = pair.y;
    } else {
        float2 pair = jc_normal_floats((float)results[0], (float)turns);
        results[0] = pair.x;
        results[1] = pair.y;
    }
    for (int i = 0; i < 2; i++)
        results[i] = from_standard_normal(request, results[i]);
    return 2;
}

static void store(const struct request *request, size_t index, double result)
{
    if (request->distribution == BITS)
        ((unsigned *)request->output)[index] = (unsigned)result;
    else if (request->is_double)
        ((double *)request->output)[index] = result;
    else
        ((float *)request->output)[index] = (float)result;
}

static void store_quasirandom(const void *data, size_t index, unsigned long long word)
{
    const struct request *request = data;
    int bits = request->sobol.bits;

    if (request->distribution == BITS && request->is_double)
        ((unsigned long long *)request->output)[index] = word;
    else if (request->distribution == BITS)
        store(request, index, (double)word);
    else if (request->distribution == UNIFORM)
        store(request, index,
              request->is_double ? jc_quasi_double(word, bits) : jc_quasi_float(word, bits));
    else
        store(request, index,
              from_standard_normal(request, request->is_double
                                                ? jc_quasi_normal_double(word, bits)
                                                : jc_quasi_normal_float(word, bits)));
}

static size_t group_size(const struct request *request)
{
    if (request->generator->engine == SOBOL)
        return request->sobol.dimensions;
    if (request->generator->engine == PHILOX)
        return PHILOX_GROUP;
    return request->distribution >= NORMAL ? 2 : 1;
}

static void fill_from_lanes(const struct request *request)
{
    struct curandGenerator_st *generator = request->generator;
    size_t lanes = lane_count(generator->engine, generator->ordering);
    size_t group = group_size(request);

    if (!generator->is_seeded)
        seed_lanes(generator);
    for (size_t done = 0; done < request->count;) {
        union lane lane = generator->lanes[generator->turn];
        double results[PHILOX_GROUP + 1];

        for (size_t drawn = 0; drawn < group;)
            drawn += draw(request, &lane, results + drawn);
        while (generator->used < group && done < request->count)
            store(request, done++, results[generator->used++]);
        /* The next request draws an unfinished group again, and takes the rest. */
        if (generator->used < group)
            break;

        generator->lanes[generator->turn] = lane;
        generator->used = 0;
        generator->offset++;
        if (++generator->turn == lanes)
            generator->turn = 0;
    }
}

static void fill(const struct request *request)
{
    if (request->sobol.bits)
        jc_sobol_each(request->sobol, request->first_point,
                      request->count / request->sobol.dimensions, store_quasirandom, request);
    else
        fill_from_lanes(request);
}

static void fill_on_device(void *data)
{
    const struct request *request = data;

    jc_pending_add(request->output, request->count * (request->is_double ? 8 : 4), true);
    fill(request);
}

static curandStatus_t refuse(const char *call, curandStatus_t status)
{
    jc_library_failed(call, (int)status, NULL, NULL);
    return status;
}

static curandStatus_t submit(const char *call, struct request request)
{
    if (request.generator->on_host) {
        fill(&request);
        return CURAND_STATUS_SUCCESS;
    }

    size_t bytes;
    if (__builtin_mul_overflow(request.count, request.is_double ? 8 : 4, &bytes))
        return refuse(call, CURAND_STATUS_OUT_OF_RANGE);
    if (jc_api_enter(call) != cudaSuccess)
        return CURAND_STATUS_PREEXISTING_FAILURE;
    if (!jc_device_range(call, request.output, bytes, true) ||
        jc_stream_submit(request.generator->stream, fill_on_device, &request, sizeof request) !=
            cudaSuccess)
        return CURAND_STATUS_LAUNCH_FAILURE;
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(const char *call, struct request request)
{
    struct curandGenerator_st *generator = request.generator;

    if (!generator)
        return refuse(call, CURAND_STATUS_NOT_INITIALIZED);
    if (request.count == 0)
        return CURAND_STATUS_SUCCESS;
    request.sobol = generator->sobol;
    request.first_point = generator->offset;
    if (request.distribution == BITS && request.is_double != (generator->sobol.bits == 64))
        return refuse(call, CURAND_STATUS_TYPE_ERROR);
    if (generator->engine != PHILOX && request.count % group_size(&request) != 0)
        return refuse(call, CURAND_STATUS_LENGTH_NOT_MULTIPLE);

    curandStatus_t status = submit(call, request);
    if (status == CURAND_STATUS_SUCCESS && generator->engine == SOBOL)
        generator->offset += request.count / generator->sobol.dimensions;
    return status;
}

static bool find_engine(curandRngType_t type, enum engine *engine)
{
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
        *engine = XORWOW;
        return true;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        *engine = PHILOX;
        return true;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        *engine = MRG;
        return true;
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
        jc_unsupported("cuRAND's Mersenne Twister generator (MTGP32, MT19937)");
        return false;
    default:
        *engine = SOBOL;
        return type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    }
}

static curandStatus_t create(const char *call, curandGenerator_t *created, curandRngType_t type,
                             bool on_host)
{
    enum engine engine;

    if (!created)
        return refuse(call, CURAND_STATUS_INITIALIZATION_FAILED);
    if (!find_engine(type, &engine))
        return refuse(call, CURAND_STATUS_TYPE_ERROR);

    size_t most_lanes = lane_count(engine, CURAND_ORDERING_PSEUDO_DEFAULT);
    curandGenerator_t generator = calloc(1, sizeof *generator + most_lanes * sizeof(union lane));
    if (!generator)
        return refuse(call, CURAND_STATUS_ALLOCATION_FAILED);
    generator->engine = engine;
    generator->on_host = on_host;
    generator->ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
    if (engine == SOBOL)
        generator->sobol = (struct jc_sobol){
            .bits = type >= CURAND_RNG_QUASI_SOBOL64 ? 64 : 32,
            .is_scrambled = type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 ||
                            type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
            .dimensions = 1,
        };
    *created = generator;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    if (!generator->on_host)
        jc_device_await();
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version)
{
    if (!version)
        return refuse(__func__, CURAND_STATUS_OUT_OF_RANGE);
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};

    if (!value || (unsigned)type > PATCH_LEVEL)
        return refuse(__func__, CURAND_STATUS_OUT_OF_RANGE);
    *value = parts[type];
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    if (generator->engine == SOBOL)
        return refuse(__func__, CURAND_STATUS_TYPE_ERROR);
    generator->is_seeded &= seed == generator->seed;
    generator->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    generator->is_seeded = false;
    generator->offset = offset;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    if (generator->engine == SOBOL)
        return order == CURAND_ORDERING_QUASI_DEFAULT
                   ? CURAND_STATUS_SUCCESS
                   : refuse(__func__, CURAND_STATUS_OUT_OF_RANGE);
    if (order == CURAND_ORDERING_PSEUDO_SEEDED && generator->engine == XORWOW)
        jc_unsupported("CURAND_ORDERING_PSEUDO_SEEDED");
    if (order == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator->on_host)
        jc_unsupported("CURAND_ORDERING_PSEUDO_DYNAMIC");
    if (order != CURAND_ORDERING_PSEUDO_BEST && order != CURAND_ORDERING_PSEUDO_DEFAULT &&
        order != CURAND_ORDERING_PSEUDO_LEGACY)
        return refuse(__func__, CURAND_STATUS_OUT_OF_RANGE);
    generator->is_seeded &= order == generator->ordering;
    generator->ordering = order;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    if (generator->engine != SOBOL)
        return refuse(__func__, CURAND_STATUS_TYPE_ERROR);
    if (dimensions < 1 || dimensions > JC_SOBOL_DIMENSIONS)
        return refuse(__func__, CURAND_STATUS_OUT_OF_RANGE);
    generator->sobol.dimensions = dimensions;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    if (!generator)
        return refuse(__func__, CURAND_STATUS_NOT_INITIALIZED);
    seed_lanes(generator);
    return CURAND_STATUS_SUCCESS;
}

#define DEFINE_GENERATE(name, Result, distribution)                                                \
    curandStatus_t name(curandGenerator_t generator, Result output[], size_t count)                \
    {                                                                                              \
        return generate(#name, (struct request){generator, distribution, sizeof(Result) == 8,      \
                                                output, count, .deviation = 1});                   \
    }

#define DEFINE_GENERATE_NORMAL(name, Real, distribution)                                           \
    curandStatus_t name(curandGenerator_t generator, Real output[], size_t count, Real mean,       \
                        Real deviation)                                                            \
    {                                                                                              \
        return generate(#name, (struct request){generator, distribution, sizeof(Real) == 8,        \
                                                output, count, mean, .deviation = (deviation)});   \
    }

DEFINE_GENERATE(curandGenerate, unsigned, BITS)
DEFINE_GENERATE(curandGenerateLongLong, unsigned long long, BITS)
DEFINE_GENERATE(curandGenerateUniform, float, UNIFORM)
DEFINE_GENERATE(curandGenerateUniformDouble, double, UNIFORM)
DEFINE_GENERATE_NORMAL(curandGenerateNormal, float, NORMAL)
DEFINE_GENERATE_NORMAL(curandGenerateNormalDouble, double, NORMAL)
DEFINE_GENERATE_NORMAL(curandGenerateLogNormal, float, LOG_NORMAL)
DEFINE_GENERATE_NORMAL(curandGenerateLogNormalDouble, double, LOG_NORMAL)
