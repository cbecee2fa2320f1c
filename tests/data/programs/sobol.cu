// cuRAND's Sobol sequences. The scrambled tables are each device's own, so only their properties are printed.
#include <cstdio>
#include <cstring>
#include <curand.h>
#include <curand_kernel.h>
#include <vector>
typedef unsigned long long Wide;
const int DIMENSIONS = 20000, POINTS = 1024;

template <class Word> static Wide hash(const Word *words, size_t count) {
    Wide sum = 0;
    for (size_t i = 0; i < count; i++) sum = (sum ^ sum >> 29) * 1000003 + words[i];
    return sum;
}

template <class Item> static Item *managed(const void *from, size_t count) {
    Item *copy;
    cudaMallocManaged(&copy, count * sizeof(Item));
    if (from) memcpy(copy, from, count * sizeof(Item));
    return copy;
}

template <class State> __device__ void draw(State start) {
    State s[6] = {start, start, start, start, start, start};
    printf("%llx %a %a", (Wide)curand(&s[0]), curand_uniform(&s[1]), curand_uniform_double(&s[2]));
    printf(" %.3f %.10f", curand_normal(&s[3]), curand_normal_double(&s[4]));
    printf(" %.3f", curand_log_normal(&s[5], 0.1f, 0.2f));
    printf(" %.10f", curand_log_normal_double(&s[5], 0.1, 0.2));
    for (double mean : {0.5, 63.0, 999.0, 5000.0}) printf(" %u", curand_poisson(&(s[0] = start), mean));
    skipahead(1000003, &s[1]);
    printf(" %llx\n", (Wide)curand(&s[1]));
}

template <class Plain, class Scrambled, class Word> __global__ void states(Word *vectors) {
    Plain plain;
    Scrambled scrambled;
    for (Wide offset : {0ull, 1ull, 77ull, 0x123456789ull}) {
        curand_init(vectors, (Word)offset, &plain);
        draw(plain);
        curand_init(vectors, (Word)0xc3a5c85c97cb3127ull, (Word)offset, &scrambled);
        draw(scrambled);
    }
    curand_init(vectors, ~(Word)1, &plain);
    for (int i = 0; i < 4; i++) printf("%llx%c", (Wide)curand(&plain), i < 3 ? ' ' : '\n');
}

template <class Scrambled, class Word> __global__ void repeat(Word *vectors, Word constant, const Word *expected, int *wrong) {
    Scrambled state;
    curand_init(vectors, constant, threadIdx.x, &state);
    if (curand(&state) != expected[threadIdx.x]) atomicAdd(wrong, 1);
}

static curandStatus_t words(curandGenerator_t g, unsigned *output, size_t count) { return curandGenerate(g, output, count); }
static curandStatus_t words(curandGenerator_t g, Wide *output, size_t count) { return curandGenerateLongLong(g, output, count); }

template <class Value> static void show(const char *name, curandStatus_t status, const char *format, const Value *values, int count) {
    cudaDeviceSynchronize();
    printf("  %-8s %d", name, status);
    for (int i = 0; i < count; i++) printf(format, values[i]);
    printf("\n");
}

template <class Word, class Other> static void plain(curandRngType_t type, bool on_host) {
    const char *hex = sizeof(Word) == 4 ? " %x" : " %llx";
    Word *out = managed<Word>(nullptr, 4 * DIMENSIONS);
    float *floats = (float *)out;
    double *doubles = (double *)out;
    curandGenerator_t g;
    printf("generator %d: %d\n", type, on_host ? curandCreateGeneratorHost(&g, type) : curandCreateGenerator(&g, type));
    show("uniform", curandGenerateUniform(g, floats, 4), " %.9g", floats, 4);
    curandSetQuasiRandomGeneratorDimensions(g, 3);
    show("3D", words(g, out, 6), hex, out, 6);
    show("double", curandGenerateUniformDouble(g, doubles, 3), " %a", doubles, 3);
    show("normal", curandGenerateNormal(g, floats, 3, 1, 2), " %.3f", floats, 3);
    show("normal", curandGenerateNormalDouble(g, doubles, 3, 1, 2), " %.10f", doubles, 3);
    show("log", curandGenerateLogNormal(g, floats, 3, 0.1f, 0.2f), " %.3f", floats, 3);
    show("log", curandGenerateLogNormalDouble(g, doubles, 3, 0.1, 0.2), " %.10f", doubles, 3);
    printf("  part of a point %d,", words(g, out, 4));
    printf(" other words %d, none of them %d,", words(g, (Other *)out, 3), words(g, (Other *)out, 0));
    printf(" seed %d, seeds %d,", curandSetPseudoRandomGeneratorSeed(g, 1), curandGenerateSeeds(g));
    printf(" orderings %d %d,", curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DEFAULT), curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
    for (int count : {0, DIMENSIONS + 1, DIMENSIONS}) printf(" %d dimensions %d", count, curandSetQuasiRandomGeneratorDimensions(g, count));
    curandSetGeneratorOffset(g, 0x1fffffffeull);
    words(g, out, 4 * DIMENSIONS);
    cudaDeviceSynchronize();
    printf("\n  all %llx\n", hash(out, 4 * DIMENSIONS));
    curandDestroyGenerator(g);
    cudaFree(out);
}

template <class Scrambled, class Word> static void scrambled(curandRngType_t type, Word (*vectors)[8 * sizeof(Word)], Word *constants) {
    const int BITS = 8 * sizeof(Word), USED = 40;
    Word *out = managed<Word>(nullptr, USED * POINTS), *last = managed<Word>(vectors[USED - 1], BITS);
    int uneven = 0, unscrambled = 0, *wrong = managed<int>(&uneven, 1);
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    curandSetQuasiRandomGeneratorDimensions(g, USED);
    words(g, out, USED * POINTS);
    repeat<Scrambled><<<1, POINTS>>>(last, constants[USED - 1], out + (USED - 1) * POINTS, wrong);
    cudaDeviceSynchronize();
    // Each of 1024 intervals of a dimension holds one point, and so does each of 32 x 32 squares of the first two.
    std::vector<int> counts((USED + 1) * POINTS);
    for (int i = 0; i < USED * POINTS; i++) counts[i / POINTS * POINTS + (out[i] >> (BITS - 10))]++;
    for (int i = 0; i < POINTS; i++) counts[USED * POINTS + 32 * (out[i] >> (BITS - 5)) + (out[POINTS + i] >> (BITS - 5))]++;
    for (int count : counts) uneven += count != 1;
    for (int i = 0; i < USED; i++) unscrambled += constants[i] == 0 || vectors[i][0] << 1 == 0;
    printf("generator %d: %d uneven, %d unscrambled, %d unlike the device API's\n", type, uneven, unscrambled, *wrong);
    curandDestroyGenerator(g);
}

int main() {
    curandDirectionVectors32_t *narrow;
    curandDirectionVectors64_t *wide;
    printf("wrong sets %d %d\n", curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_64_JOEKUO6),
           curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
    curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    printf("vectors %llx %llx\n", hash((unsigned *)narrow, 32 * DIMENSIONS), hash((Wide *)wide, 64 * DIMENSIONS));
    states<curandStateSobol32, curandStateScrambledSobol32><<<1, 1>>>(managed<unsigned>(narrow[5], 32));
    cudaDeviceSynchronize();
    states<curandStateSobol64_t, curandStateScrambledSobol64_t><<<1, 1>>>(managed<Wide>(wide[DIMENSIONS - 1], 64));
    cudaDeviceSynchronize();

    plain<unsigned, Wide>(CURAND_RNG_QUASI_SOBOL32, false);
    plain<unsigned, Wide>(CURAND_RNG_QUASI_DEFAULT, true);
    plain<Wide, unsigned>(CURAND_RNG_QUASI_SOBOL64, false);

    unsigned *narrow_constants;
    Wide *wide_constants;
    curandGetDirectionVectors32(&narrow, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6);
    curandGetScrambleConstants32(&narrow_constants);
    curandGetScrambleConstants64(&wide_constants);
    scrambled<curandStateScrambledSobol32>(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, narrow, narrow_constants);
    scrambled<curandStateScrambledSobol64>(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, wide, wide_constants);
    return 0;
}
