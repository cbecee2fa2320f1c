// cuFFT's transforms and layouts, each compared with the sum that defines it.
#include <cufft.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

using Number = std::complex<double>;
using Sizes = std::vector<int>;

struct Layout {
    Sizes embed;
    int stride, distance;
};

static long product(const Sizes &sizes) {
    long all = 1;
    for (int size : sizes) all *= size;
    return all;
}

static Sizes with_last(Sizes sizes, int last) {
    sizes.back() = last;
    return sizes;
}

static Sizes halved(const Sizes &n) { return with_last(n, n.back() / 2 + 1); }
static Layout packed(const Sizes &sizes) { return {sizes, 1, (int)product(sizes)}; }

static Sizes digits(long index, const Sizes &sizes) {
    Sizes at(sizes.size());
    for (int axis = sizes.size() - 1; axis >= 0; index /= sizes[axis--]) at[axis] = index % sizes[axis];
    return at;
}

static long place(const Layout &layout, int member, const Sizes &at) {
    long index = 0;
    for (size_t axis = 0; axis < at.size(); axis++) index = index * layout.embed[axis] + at[axis];
    return (long)member * layout.distance + index * layout.stride;
}

static Number signal(int member, long index, bool is_real) {
    return {sin(0.7 * index + member) + index % 5 * 0.25, is_real ? 0 : cos(1.3 * index - member)};
}

static Number spectrum(int member, const Sizes &k, const Sizes &n, bool is_real, int sign) {
    Number sum = 0;
    for (long index = 0, count = product(n); index < count; index++) {
        double turns = 0;
        long rest = index;
        for (int axis = n.size() - 1; axis >= 0; rest /= n[axis--])
            turns += (double)(rest % n[axis] * k[axis] % n[axis]) / n[axis];
        sum += signal(member, index, is_real) * std::polar(1.0, sign * 2 * M_PI * turns);
    }
    return sum;
}

static cufftResult execute(cufftHandle plan, cufftType type, void *in, void *out, int direction) {
    switch (type) {
    case CUFFT_C2C: return cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, direction);
    case CUFFT_R2C: return cufftExecR2C(plan, (cufftReal *)in, (cufftComplex *)out);
    case CUFFT_C2R: return cufftExecC2R(plan, (cufftComplex *)in, (cufftReal *)out);
    case CUFFT_Z2Z: return cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, direction);
    case CUFFT_D2Z: return cufftExecD2Z(plan, (cufftDoubleReal *)in, (cufftDoubleComplex *)out);
    default: return cufftExecZ2D(plan, (cufftDoubleComplex *)in, (cufftDoubleReal *)out);
    }
}

// Runs and destroys the plan. The layouts say where the data is expected to be.
template <typename Real>
static void verify(const char *name, cufftHandle plan, cufftType type, const Sizes &n, int batch, const Layout &from,
                   const Layout &to, bool in_place, int direction = CUFFT_FORWARD) {
    bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
    Sizes in_shape = to_real ? halved(n) : n, out_shape = from_real ? halved(n) : n;
    int in_width = from_real ? 1 : 2, out_width = to_real ? 1 : 2;
    size_t room = 8 * product(n) * batch + 4096, bytes = room * sizeof(Real);
    std::vector<Real> host(room, 77);
    Real *in, *out;

    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(out, host.data(), bytes, cudaMemcpyHostToDevice);
    for (int member = 0; member < batch; member++)
        for (long i = 0; i < product(in_shape); i++) {
            Sizes at = digits(i, in_shape);
            Number value = to_real ? spectrum(member, at, n, true, -1) : signal(member, i, from_real);
            host[place(from, member, at) * in_width] = value.real();
            if (!from_real) host[place(from, member, at) * 2 + 1] = value.imag();
        }
    cudaMemcpy(in, host.data(), bytes, cudaMemcpyHostToDevice);
    int status = execute(plan, type, in, in_place ? in : out, direction);
    cudaMemcpy(host.data(), in_place ? in : out, bytes, cudaMemcpyDeviceToHost);

    long wrong = 0, step = 1 + product(out_shape) / 150;
    double tolerance = (sizeof(Real) == 4 ? 2e-5 : 1e-12) * product(n);
    for (int member = 0; member < batch; member++)
        for (long i = 0; i < product(out_shape); i += step) {
            Sizes at = digits(i, out_shape);
            const Real *got = &host[place(to, member, at) * out_width];
            Number expected =
                to_real ? signal(member, i, true) * (double)product(n) : spectrum(member, at, n, from_real, direction);
            wrong += !(abs(Number(got[0], to_real ? 0 : got[1]) - expected) <= tolerance);
        }
    printf("%s %#x%s: status %d, %ld wrong, destroy %d\n", name, type, in_place ? " in place" : "", status, wrong,
           cufftDestroy(plan));
    cudaFree(in);
    cudaFree(out);
}

template <typename Real> static void basic(const char *name, Sizes n, int batch, const cufftType (&types)[3]) {
    for (int kind = 0; kind < 3; kind++)
        for (bool in_place : {false, true}) {
            cufftHandle plan;
            if (n.size() == 1) cufftPlan1d(&plan, n[0], types[kind], batch);
            else if (batch > 1) cufftPlanMany(&plan, n.size(), n.data(), NULL, 5, 9, NULL, 5, 9, types[kind], batch);
            else if (n.size() == 2) cufftPlan2d(&plan, n[0], n[1], types[kind]);
            else cufftPlan3d(&plan, n[0], n[1], n[2], types[kind]);

            Layout real = packed(in_place ? with_last(n, halved(n).back() * 2) : n), half = packed(halved(n));
            Layout from[] = {packed(n), real, half}, to[] = {packed(n), half, real};
            verify<Real>(name, plan, types[kind], n, batch, from[kind], to[kind], in_place,
                         kind == 0 && in_place ? CUFFT_INVERSE : CUFFT_FORWARD);
        }
}

template <typename Real>
static void advanced(const char *name, cufftType type, Sizes n, int batch, Layout from, Layout to, bool in_place = false) {
    cufftHandle plan;
    cufftPlanMany(&plan, n.size(), n.data(), from.embed.data(), from.stride, from.distance, to.embed.data(), to.stride,
                  to.distance, type, batch);
    verify<Real>(name, plan, type, n, batch, from, to, in_place);
}

template <typename Real> static void all_layouts(const cufftType (&types)[3]) {
    basic<Real>("1", {1}, 1, types);
    basic<Real>("64", {64}, 1, types);
    basic<Real>("3 of 15", {15}, 3, types);
    basic<Real>("2 of 202", {202}, 2, types);
    basic<Real>("6x10", {6, 10}, 1, types);
    basic<Real>("2 of 7x5", {7, 5}, 2, types);
    basic<Real>("3x4x6", {3, 4, 6}, 1, types);
    advanced<Real>("columns", types[0], {12}, 5, {{12}, 5, 1}, {{12}, 5, 1}, true);
    advanced<Real>("columns to rows", types[1], {12}, 5, {{12}, 5, 1}, {{7}, 1, 7});
    advanced<Real>("window", types[0], {4, 6}, 2, {{5, 8}, 2, 90}, {{4, 7}, 3, 100});
    advanced<Real>("window", types[1], {3, 4, 5}, 2, {{3, 5, 8}, 1, 130}, {{3, 4, 4}, 2, 100});
    advanced<Real>("window", types[2], {4, 6}, 2, {{4, 5}, 2, 50}, {{4, 8}, 1, 40});
    advanced<Real>("padded", types[1], {4, 6}, 2, {{4, 8}, 1, 32}, {{4, 4}, 1, 16}, true);
}

static void in_two_steps() {
    cufftHandle plan;
    size_t bytes;
    void *work;
    long long n[] = {4, 9};

    cufftCreate(&plan);
    cufftSetAutoAllocation(plan, 0);
    cufftMakePlan1d(plan, 1009, CUFFT_C2C, 2, &bytes);
    cudaMalloc(&work, bytes);
    cufftSetWorkArea(plan, work);
    verify<float>("own work area", plan, CUFFT_C2C, {1009}, 2, packed({1009}), packed({1009}), false);
    cudaFree(work);

    cufftCreate(&plan);
    cufftMakePlanMany64(plan, 2, n, NULL, 1, 0, NULL, 1, 0, CUFFT_Z2Z, 3, &bytes);
    verify<double>("64-bit sizes", plan, CUFFT_Z2Z, {4, 9}, 3, packed({4, 9}), packed({4, 9}), false);
}

static void in_a_graph() {
    cufftHandle plan;
    cufftComplex *x;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;

    cudaMallocManaged(&x, 8 * sizeof *x);
    for (int i = 0; i < 8; i++) x[i] = {i + 1.0f, 0};
    cudaStreamCreate(&stream);
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    cufftSetStream(plan, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cufftExecC2C(plan, x, x, CUFFT_FORWARD);
    cufftExecC2C(plan, x, x, CUFFT_INVERSE);
    cudaStreamEndCapture(stream, &graph);
    printf("captured: %.0f\n", x[2].x);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, stream);
    cudaGraphLaunch(ready, stream);
    cudaStreamSynchronize(stream);
    printf("there and back, twice: %.0f\n", x[2].x);
    cufftDestroy(plan);
}

int main() {
    all_layouts<float>({CUFFT_C2C, CUFFT_R2C, CUFFT_C2R});
    all_layouts<double>({CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D});
    in_two_steps();
    in_a_graph();
}
