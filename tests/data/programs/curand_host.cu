// cuRAND's host API: the order of results within and across calls, offsets, and bad requests.
#include <cstdio>
#include <curand.h>
const int MOST = 300000;
static double host[MOST];
static void *device;

template <class Value> static Value *fetch(curandStatus_t status, int n) {
    if (status != CURAND_STATUS_SUCCESS) printf(" status %d", status);
    cudaMemcpy(host, device, n * sizeof(Value), cudaMemcpyDeviceToHost);
    return (Value *)host;
}

static void exact(const char *name, curandStatus_t status, int words) {
    unsigned *values = fetch<unsigned>(status, words), hash = 0;
    for (int i = 0; i < words; i++) hash = hash * 31 + values[i];
    printf("  %-8s %08x %08x hash %08x\n", name, values[0], values[words - 1], hash);
}

template <class Real> static void close(const char *name, curandStatus_t status, int n) {
    Real *values = fetch<Real>(status, n);
    printf("  %-8s", name);
    for (int i : {0, 1, 2, n / 2, n - 1}) printf(" %.*f", sizeof(Real) == 4 ? 3 : 10, values[i]);
    printf("\n");
}

int main() {
    cudaMalloc(&device, sizeof host);
    unsigned *words = (unsigned *)device;
    float *floats = (float *)device;
    double *doubles = (double *)device;
    for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        curandGenerator_t g;
        printf("generator %d: status %d\n", type, curandCreateGenerator(&g, type));
        exact("unseeded", curandGenerate(g, words, 8), 8);
        curandSetPseudoRandomGeneratorSeed(g, 1234);
        exact("words", curandGenerate(g, words, MOST), MOST);
        exact("uniform", curandGenerateUniform(g, floats, 1001), 1001);
        exact("uniform", curandGenerateUniform(g, floats, 7), 7);
        exact("double", curandGenerateUniformDouble(g, doubles, 270000), 540000);
        close<float>("normal", curandGenerateNormal(g, floats, 200000, 1, 2), 200000);
        close<double>("normal", curandGenerateNormalDouble(g, doubles, 10000, -1, 0.5), 10000);
        close<float>("log", curandGenerateLogNormal(g, floats, 100, 0.5f, 0.25f), 100);
        close<double>("log", curandGenerateLogNormalDouble(g, doubles, 100, 0.5, 0.25), 100);
        curandSetGeneratorOffset(g, 123456789012345ull);
        exact("offset", curandGenerateUniform(g, floats, 90000), 90000);
        curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY);
        curandSetGeneratorOffset(g, 0);
        exact("legacy", curandGenerate(g, words, 9000), 9000);
        printf("  odd count %d,", curandGenerateNormal(g, floats, 3, 0, 1));
        printf(" 64 bits %d,", curandGenerateLongLong(g, (unsigned long long *)device, 2));
        printf(" dimensions %d\n", curandSetQuasiRandomGeneratorDimensions(g, 2));
        curandDestroyGenerator(g);

        float some[3];
        curandCreateGeneratorHost(&g, type);
        curandSetPseudoRandomGeneratorSeed(g, 99);
        curandGenerateUniform(g, some, 3);
        printf("  on the host %.9g %.9g %.9g\n", some[0], some[1], some[2]);
        curandDestroyGenerator(g);
    }
    cudaFree(device);
    return 0;
}
