// Inline PTX that only computes. Each line is a checksum of one statement over 1024 sets of edge
// cases and random values. With a file name as its argument, the program writes every result there.
#include <cmath>
#include <cstdio>
#include <cstring>

typedef unsigned short Type_h;
typedef unsigned Type_r;
typedef unsigned long long Type_l;

enum Inputs { INT16, INT32, INT64, F16, BF16, F32, F64, AMOUNT, KINDS };
const int CASES = 1024, EDGES = 24;

// X(result's constraint, inputs' constraint, inputs, text). %1 to %3 are inputs, %4 and %5 amounts.
#define TWO(X, c, inputs, name) X(c, c, inputs, name " %0, %1, %2;")
#define ONE(X, c, inputs, name) X(c, c, inputs, name " %0, %1;")
#define THREE(X, c, inputs, name) X(c, c, inputs, name " %0, %1, %2, %3;")
#define CVT(X, to, from, inputs, name) X(to, from, inputs, "cvt." name " %0, %1;")
#define TEST(X, c, inputs, text)                                                                   \
    X(r, c, inputs,                                                                                \
      "{ .reg .pred p, q, c; setp.gt.u32 c, %4, 20; mov.pred q, 0; " text                          \
      " selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }")

#define INTEGERS(X)                                                                                \
    TWO(X, h, INT16, "add.s16") TWO(X, r, INT32, "sub.u32") TWO(X, l, INT64, "add.s64")            \
    TWO(X, r, INT32, "add.sat.s32") TWO(X, r, INT32, "sub.sat.s32") TWO(X, r, INT32, "add.s16x2")  \
    TWO(X, h, INT16, "mul.lo.u16") TWO(X, h, INT16, "mul.hi.s16") TWO(X, r, INT32, "mul.hi.u32")   \
    TWO(X, r, INT32, "mul.hi.s32") TWO(X, l, INT64, "mul.hi.u64") TWO(X, l, INT64, "mul.hi.s64")   \
    X(r, h, INT16, "mul.wide.s16 %0, %1, %2;") X(l, r, INT32, "mul.wide.u32 %0, %1, %2;")          \
    THREE(X, r, INT32, "mad.lo.s32") THREE(X, l, INT64, "mad.hi.s64")                              \
    THREE(X, r, INT32, "mad.hi.sat.s32") X(l, r, INT32, "mad.wide.s32 %0, %1, %2, -5;")            \
    TWO(X, r, INT32, "mul24.lo.s32") TWO(X, r, INT32, "mul24.hi.u32")                              \
    THREE(X, r, INT32, "mad24.hi.s32") THREE(X, r, INT32, "mad24.hi.sat.s32")                      \
    THREE(X, r, INT32, "sad.s32") THREE(X, l, INT64, "sad.u64") THREE(X, h, INT16, "sad.s16")      \
    TWO(X, r, INT32, "div.s32") TWO(X, l, INT64, "div.u64") TWO(X, h, INT16, "div.u16")            \
    TWO(X, r, INT32, "rem.s32") TWO(X, r, INT32, "rem.u32") TWO(X, l, INT64, "rem.s64")            \
    ONE(X, r, INT32, "abs.s32") ONE(X, l, INT64, "abs.s64") ONE(X, h, INT16, "neg.s16")            \
    TWO(X, r, INT32, "min.s32") TWO(X, l, INT64, "max.u64") TWO(X, r, INT32, "min.relu.s32")       \
    TWO(X, r, INT32, "min.u16x2") TWO(X, r, INT32, "max.relu.s16x2")                               \
    THREE(X, r, INT32, "dp4a.u32.s32") THREE(X, r, INT32, "dp4a.s32.s32")                          \
    THREE(X, r, INT32, "dp2a.lo.s32.u32") THREE(X, r, INT32, "dp2a.hi.u32.s32")                    \
    X(r, r, INT32, "{ .reg .b32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, %1; addc.u32 %0, t, 0; }") \
    X(l, l, INT64, "{ .reg .b64 t; sub.cc.s64 t, %1, %2; subc.cc.s64 t, %3, %1; subc.s64 %0, t, 0; }") \
    X(r, r, INT32, "{ .reg .b32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }")                    \
    X(r, r, INT32, "{ .reg .b32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0; }")                    \
    X(r, r, INT32, "{ .reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.cc.s32 t, %1, %2, t;"      \
                   " madc.hi.u32 %0, t, %2, %3; }")

#define BITS(X)                                                                                    \
    TWO(X, h, INT16, "and.b16") TWO(X, r, INT32, "or.b32") TWO(X, l, INT64, "xor.b64")             \
    ONE(X, h, INT16, "not.b16") ONE(X, r, INT32, "cnot.b32")                                       \
    X(r, r, INT32, "lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) ^ 0xaa;")                               \
    X(h, h, INT16, "shl.b16 %0, %1, %4;") X(r, r, INT32, "shl.b32 %0, %1, %4;")                    \
    X(l, l, INT64, "shl.b64 %0, %1, %4;") X(h, h, INT16, "shr.s16 %0, %1, %4;")                    \
    X(r, r, INT32, "shr.u32 %0, %1, %4;") X(l, l, INT64, "shr.s64 %0, %1, %4;")                    \
    X(r, r, INT32, "shf.l.wrap.b32 %0, %1, %2, %4;") X(r, r, INT32, "shf.l.clamp.b32 %0, %1, %2, %4;") \
    X(r, r, INT32, "shf.r.wrap.b32 %0, %1, %2, %4;") X(r, r, INT32, "shf.r.clamp.b32 %0, %1, %2, %4;") \
    X(r, l, INT64, "popc.b64 %0, %1;") ONE(X, r, INT32, "clz.b32") X(r, l, INT64, "clz.b64 %0, %1;") \
    ONE(X, r, INT32, "bfind.s32") ONE(X, r, INT32, "bfind.shiftamt.u32")                           \
    X(r, l, INT64, "bfind.u64 %0, %1;") X(r, l, INT64, "bfind.shiftamt.s64 %0, %1;")               \
    ONE(X, r, INT32, "brev.b32") ONE(X, l, INT64, "brev.b64")                                      \
    X(r, r, INT32, "bfe.u32 %0, %1, %4, %5;") X(r, r, INT32, "bfe.s32 %0, %1, %4, %5;")            \
    X(l, l, INT64, "bfe.u64 %0, %1, %4, %5;") X(l, l, INT64, "bfe.s64 %0, %1, %4, %5;")            \
    X(r, r, INT32, "bfi.b32 %0, %1, %2, %4, %5;") X(l, l, INT64, "bfi.b64 %0, %1, %2, %4, %5;")    \
    THREE(X, r, INT32, "prmt.b32") THREE(X, r, INT32, "prmt.b32.f4e")                              \
    THREE(X, r, INT32, "prmt.b32.b4e") THREE(X, r, INT32, "prmt.b32.rc8")                          \
    THREE(X, r, INT32, "prmt.b32.ecl") THREE(X, r, INT32, "prmt.b32.ecr")                          \
    THREE(X, r, INT32, "prmt.b32.rc16")                                                            \
    X(r, r, INT32, "{ .reg .b32 b, n; and.b32 b, %4, 31; rem.u32 n, %3, 13; sub.s32 n, n, 6;"      \
                   " fns.b32 %0, %1, b, n; }")                                                     \
    X(r, r, INT32, "bmsk.wrap.b32 %0, %4, %5;") X(r, r, INT32, "bmsk.clamp.b32 %0, %4, %5;")       \
    X(r, r, INT32, "szext.wrap.s32 %0, %1, %4;") X(r, r, INT32, "szext.clamp.u32 %0, %1, %4;")     \
    X(r, r, INT32, "szext.clamp.s32 %0, %1, %4;")                                                  \
    X(l, l, INT64, "{ .reg .b16 %%h<4>; mov.b64 {%%h0, %%h1, _, %%h3}, %1;"                        \
                   " mov.b64 %0, {%%h3, %%h0, %%h1, %%h0}; }")                                     \
    X(l, r, INT32, "{ .reg .v2 .b32 v; mov.b32 v.y, %1; add.u32 v.x, %2, WARP_SZ; mov.b64 %0, v; }")

#define CHOICES(X)                                                                                 \
    TEST(X, r, INT32, "setp.lt.s32 p|q, %1, %2;") TEST(X, l, INT64, "setp.hs.u64 p, %1, %2;")      \
    TEST(X, h, INT16, "setp.ge.or.s16 p|q, %1, %2, !c;")                                           \
    TEST(X, r, INT32, "setp.ne.xor.b32 p, %1, %2, c; not.pred q, p; and.pred q, q, c;")            \
    TEST(X, r, F32, "setp.le.f32 p|q, %1, %2;") TEST(X, r, F32, "setp.equ.ftz.f32 p, %1, %2;")     \
    TEST(X, l, F64, "setp.ne.and.f64 p|q, %1, %2, c;") TEST(X, l, F64, "setp.nan.f64 p, %1, %2;")  \
    TEST(X, r, F16, "setp.gtu.f16x2 p|q, %1, %2;") TEST(X, h, BF16, "setp.ge.bf16 p, %1, %2;")     \
    TEST(X, r, F32, "testp.normal.f32 p, %1; testp.subnormal.f32 q, %1;")                          \
    TEST(X, l, F64, "testp.finite.f64 p, %1; testp.number.f64 q, %1;")                             \
    TEST(X, r, F32, "testp.infinite.f32 p, %1; testp.notanumber.f32 q, %1;")                       \
    TWO(X, r, INT32, "set.gt.u32.s32")                                                              \
    X(r, r, F32, "{ .reg .f32 t; set.ltu.f32.f32 t, %1, %2; add.f32 %0, t, t; }")                  \
    TWO(X, r, F16, "set.lt.f16x2.f16x2") TWO(X, r, BF16, "set.neu.u32.bf16x2")                     \
    TWO(X, h, F16, "set.eq.ftz.f16.f16")                                                           \
    THREE(X, r, INT32, "slct.b32.s32") THREE(X, r, F32, "slct.ftz.u32.f32")                        \
    X(r, r, INT32, "{ .reg .pred p; .reg .b32 n; mov.b32 n, %1; mov.b32 %0, 0;"                    \
                   " again: setp.eq.u32 p, n, 0; @p bra done; shr.u32 n, n, 3;"                    \
                   " add.u32 %0, %0, 1; bra.uni again; done: }")

// Operands whose product lies around the smallest normal number.
#define TINY(X, c, inputs, bits, smallest, one, text)                                              \
    X(c, c, inputs, "{ .reg .b" bits " a, b; and.b" bits " a, %1, 3; or.b" bits " a, a, " smallest \
      "; and.b" bits " b, %2, 7; sub.s" bits " b, " one ", b; " text " }")

#define REALS(X)                                                                                   \
    TINY(X, r, INT32, "32", "0x800000", "0x3f800000", "mul.ftz.f32 %0, a, b;")                     \
    TINY(X, r, INT32, "32", "0x800000", "0x3f800004", "div.rp.ftz.f32 %0, a, b;")                  \
    TINY(X, h, INT16, "16", "0x400", "0x3c00", "mul.ftz.f16 %0, a, b;")                            \
    TWO(X, r, F32, "add.f32") TWO(X, r, F32, "add.rz.ftz.f32") TWO(X, r, F32, "sub.rm.sat.f32")    \
    TWO(X, r, F32, "mul.rp.f32") TWO(X, r, F32, "mul.ftz.f32") THREE(X, r, F32, "fma.rn.f32")      \
    THREE(X, r, F32, "fma.rm.ftz.f32") THREE(X, r, F32, "mad.rn.sat.f32")                          \
    TWO(X, r, F32, "div.rn.f32") TWO(X, r, F32, "div.rz.ftz.f32") ONE(X, r, F32, "sqrt.rn.f32")    \
    ONE(X, r, F32, "sqrt.rp.ftz.f32") ONE(X, r, F32, "rcp.rn.f32") ONE(X, r, F32, "rcp.rm.f32")    \
    TWO(X, r, F32, "min.f32") TWO(X, r, F32, "max.ftz.f32") TWO(X, r, F32, "max.NaN.f32")          \
    TWO(X, r, F32, "min.xorsign.abs.f32") ONE(X, r, F32, "abs.ftz.f32") ONE(X, r, F32, "neg.f32")  \
    TWO(X, r, F32, "copysign.f32") X(r, r, F32, "fma.rn.f32 %0, %1, 0f3FC00000, -2.5e-1;")         \
    TWO(X, l, F64, "add.rp.f64") TWO(X, l, F64, "mul.f64") THREE(X, l, F64, "fma.rz.f64")          \
    TWO(X, l, F64, "div.rm.f64") ONE(X, l, F64, "sqrt.rn.f64") ONE(X, l, F64, "rcp.rz.f64")        \
    TWO(X, l, F64, "max.f64") ONE(X, l, F64, "abs.f64") TWO(X, l, F64, "copysign.f64")             \
    X(l, l, F64, "sub.f64 %0, %1, 0d3FF8000000000001;")                                            \
    TWO(X, h, F16, "add.f16") TWO(X, r, F16, "sub.ftz.f16x2") TWO(X, r, F16, "mul.sat.f16x2")      \
    THREE(X, r, F16, "fma.rn.f16x2") THREE(X, h, F16, "fma.rn.relu.f16")                           \
    TWO(X, r, F16, "min.f16x2") TWO(X, h, F16, "max.NaN.xorsign.abs.f16")                          \
    ONE(X, r, F16, "neg.f16x2") ONE(X, h, F16, "abs.ftz.f16")                                      \
    TWO(X, h, BF16, "add.bf16") TWO(X, r, BF16, "mul.rn.bf16x2")                                   \
    THREE(X, r, BF16, "fma.rn.relu.bf16x2") TWO(X, r, BF16, "max.bf16x2") ONE(X, h, BF16, "abs.bf16")

#define CONVERSIONS(X)                                                                             \
    CVT(X, l, r, INT32, "s64.s32") CVT(X, r, l, INT64, "u32.u64") CVT(X, r, r, INT32, "s32.s8")    \
    CVT(X, r, r, INT32, "s8.u32") CVT(X, l, h, INT16, "u64.s16") CVT(X, r, r, INT32, "sat.u8.s32") \
    CVT(X, r, l, INT64, "sat.s32.u64") CVT(X, l, l, INT64, "sat.u64.s64")                          \
    CVT(X, r, r, F32, "rni.s32.f32") CVT(X, r, r, F32, "rzi.u32.f32")                              \
    CVT(X, l, r, F32, "rmi.ftz.s64.f32") CVT(X, h, r, F32, "rpi.s16.f32")                          \
    CVT(X, r, r, F32, "rni.sat.s8.f32") CVT(X, r, l, F64, "rzi.s32.f64")                           \
    CVT(X, l, l, F64, "rpi.u64.f64") CVT(X, h, l, F64, "rni.u16.f64") CVT(X, r, h, F16, "rni.s32.f16") \
    CVT(X, l, h, BF16, "rzi.s64.bf16") CVT(X, r, r, INT32, "rn.f32.s32")                           \
    CVT(X, r, l, INT64, "rz.f32.u64") CVT(X, l, l, INT64, "rm.f64.s64")                            \
    CVT(X, h, r, INT32, "rp.f16.s32") CVT(X, h, l, INT64, "rn.bf16.u64")                           \
    CVT(X, l, r, F32, "f64.f32") CVT(X, l, r, F32, "ftz.f64.f32") CVT(X, r, l, F64, "rn.f32.f64")  \
    CVT(X, r, l, F64, "rp.ftz.sat.f32.f64") CVT(X, r, h, F16, "f32.f16") CVT(X, r, h, BF16, "f32.bf16") \
    CVT(X, h, r, F32, "rn.f16.f32") CVT(X, h, r, F32, "rm.f16.f32") CVT(X, h, l, F64, "rn.f16.f64") \
    CVT(X, h, r, F32, "rz.bf16.f32") CVT(X, h, r, F32, "rn.relu.satfinite.f16.f32")                \
    CVT(X, h, h, F16, "rn.bf16.f16") CVT(X, r, r, F32, "rni.f32.f32") CVT(X, r, r, F32, "sat.f32.f32") \
    CVT(X, l, l, F64, "rmi.f64.f64") CVT(X, h, h, F16, "rzi.f16.f16")                              \
    CVT(X, r, r, F32, "rna.tf32.f32") CVT(X, r, r, F32, "rna.satfinite.tf32.f32")                  \
    CVT(X, r, r, F32, "rn.tf32.f32") CVT(X, r, r, F32, "rz.relu.tf32.f32")                         \
    TWO(X, r, F32, "cvt.rn.f16x2.f32") TWO(X, r, F32, "cvt.rz.relu.bf16x2.f32")                    \
    TWO(X, r, INT32, "cvt.pack.sat.s16.s32") THREE(X, r, INT32, "cvt.pack.sat.u8.s32.b32")

#define EXACT(X) INTEGERS(X) BITS(X) CHOICES(X) REALS(X) CONVERSIONS(X)

// X(constraint, type, text, the exact value, relative tolerance, absolute tolerance)
#define APPROXIMATE(X)                                                                             \
    X(f, float, "rcp.approx.ftz.f32 %0, %1;", 1 / x, 3e-7, 0)                                      \
    X(f, float, "sqrt.approx.f32 %0, %1;", sqrt(x), 3e-7, 0)                                       \
    X(f, float, "rsqrt.approx.f32 %0, %1;", 1 / sqrt(x), 3e-7, 0)                                  \
    X(f, float, "sin.approx.f32 %0, %1;", sin(x), 0, 3e-6)                                         \
    X(f, float, "cos.approx.ftz.f32 %0, %1;", cos(x), 0, 3e-6)                                     \
    X(f, float, "lg2.approx.f32 %0, %1;", log2(x), 3e-7, 3e-7)                                     \
    X(f, float, "ex2.approx.ftz.f32 %0, %1;", exp2(x), 3e-7, 0)                                    \
    X(f, float, "tanh.approx.f32 %0, %1;", tanh(x), 5e-4, 0)                                       \
    X(f, float, "div.approx.f32 %0, 3.0, %1;", 3 / x, 3e-7, 0)                                     \
    X(f, float, "div.full.f32 %0, %1, 7.0;", x / 7, 3e-7, 0)                                       \
    X(d, double, "rcp.approx.ftz.f64 %0, %1;", 1 / x, 3e-6, 0)                                     \
    X(d, double, "rsqrt.approx.f64 %0, %1;", 1 / sqrt(x), 3e-6, 0)                                 \
    X(f, float, "{ .reg .f16 h; cvt.rn.f16.f32 h, %1; ex2.approx.f16 h, h; cvt.f32.f16 %0, h; }",  \
      exp2(x), 2e-3, 0)                                                                            \
    X(f, float, "{ .reg .b32 two; .reg .b16 h; cvt.rn.bf16x2.f32 two, %1, 0.0;"                    \
                " tanh.approx.bf16x2 two, two; mov.b32 {_, h}, two; cvt.f32.bf16 %0, h; }",        \
      tanh(x), 0, 1e-2)

#define TEXT(to, from, inputs, text) text,
const char *const texts[] = {EXACT(TEXT)};
#define KIND(to, from, inputs, text) inputs,
const Inputs kinds[] = {EXACT(KIND)};
const int COUNT = sizeof texts / sizeof *texts;

__managed__ Type_l inputs[KINDS][3][CASES], results[COUNT][CASES];
__managed__ double estimates[32][CASES];

struct Case {
    Type_l a, b, c;
};

__device__ __noinline__ Case fetch(int kind)
{
    return {inputs[kind][0][threadIdx.x], inputs[kind][1][threadIdx.x], inputs[kind][2][threadIdx.x]};
}

__device__ __noinline__ void record(int row, Type_l result) { results[row][threadIdx.x] = result; }

#define RUN(to, from, kind, text)                                                                  \
    {                                                                                              \
        Case in = fetch(kind);                                                                     \
        Type_##to result;                                                                          \
        asm(text : "=" #to(result)                                                                 \
                 : #from((Type_##from)in.a), #from((Type_##from)in.b), #from((Type_##from)in.c),   \
                   "r"((unsigned)amounts.a), "r"((unsigned)amounts.b));                            \
        record(row++, result);                                                                     \
    }

#define ESTIMATE(letter, Type, text, exact, relative, absolute)                                    \
    {                                                                                              \
        Type result;                                                                               \
        asm(text : "=" #letter(result) : #letter((Type)argument(threadIdx.x)));                    \
        estimates[row++][threadIdx.x] = result;                                                    \
    }

__host__ __device__ float argument(int i) { return (i - 400) / 64.0f; }

__global__ void __launch_bounds__(CASES) compute()
{
    Case amounts = fetch(AMOUNT);
    int row = 0;

    EXACT(RUN)
    row = 0;
    APPROXIMATE(ESTIMATE)
}

Type_l next_random()
{
    static Type_l state = 1;

    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 29;
}

Type_l integer(int bits, int edge)
{
    Type_l top = 1ull << (bits - 1);
    Type_l edges[EDGES / 2] = {0, 1, 2, 7, 127, 128, 255, 0x7fff, 0x800000, top / 2, top - 1, top};

    if (edge < 0)
        return (long long)next_random() >> (next_random() % 2 ? 64 - bits : 63 - next_random() % bits);
    return edge % 2 ? ~edges[edge / 2] : edges[edge / 2];
}

Type_l real(int bits, int fraction, int edge)
{
    Type_l sign = 1ull << (bits - 1), unit = 1ull << fraction, infinity = sign - unit;
    Type_l one = (sign / 2 - unit), half = unit / 2;
    Type_l edges[EDGES / 2] = {0, 1, unit - 1, unit, one - unit, one - 1, one, one + half,
                               one + unit + half / 2, infinity - 1, infinity, infinity + half + 1};

    if (edge >= 0)
        return edges[edge / 2] | (edge % 2 ? sign : 0);

    // Most are of a moderate size, and some have few digits, so that roundings meet ties.
    Type_l value = next_random() & (sign - 1 + sign);
    if (bits > 16 && next_random() % 4)
        value = (value & (sign | (unit - 1))) + one + (next_random() % 64 - 26) * unit;
    return next_random() % 3 ? value : value >> (fraction / 2 + 1) << (fraction / 2 + 1);
}

Type_l input(int kind, int edge)
{
    const unsigned amounts[EDGES] = {0,  1,  2,  5,  7,  8,  13, 15, 16,  17,  24,  30,
                                     31, 32, 33, 40, 48, 63, 64, 65, 200, 255, 259, ~0u};

    if (kind <= INT64)
        return integer(16 << kind, edge);
    if (kind == AMOUNT)
        return amounts[next_random() % EDGES];
    if (kind >= F32)
        return kind == F32 ? real(32, 23, edge) : real(64, 52, edge);

    Type_l upper = real(16, kind == F16 ? 10 : 7, -1);
    return upper << 16 | real(16, kind == F16 ? 10 : 7, edge);
}

// Which NaN a result is, is not defined for doubles, nor for a conversion that passes one on.
Type_l defined_part(int row, int i)
{
    Type_l result = results[row][i], from = inputs[kinds[row]][0][i];
    bool is_nan = kinds[row] == F64    ? from << 1 > 0xffe0000000000000
                  : kinds[row] == F32  ? (from & 0x7fffffff) > 0x7f800000
                  : kinds[row] == BF16 ? (from & 0x7fff) > 0x7f80
                                       : false;

    if (strncmp(texts[row], "cvt", 3) == 0)
        return is_nan && !strstr(texts[row], "i.") && !strstr(texts[row], "sat.") ? 0 : result;
    return kinds[row] == F64 && result << 1 > 0xffe0000000000000 ? 0 : result;
}

#define JUDGE(letter, Type, text, exact, relative, absolute)                                       \
    {                                                                                              \
        int close = 0;                                                                             \
        for (int i = 0; i < CASES; i++) {                                                          \
            double x = argument(i), wanted = exact, got = estimates[row][i];                       \
            close += got == wanted || (got != got && wanted != wanted) ||                          \
                     fabs(got - wanted) <= relative * fabs(wanted) + absolute;                     \
        }                                                                                          \
        printf("%d close: %s\n", close, text);                                                     \
        row++;                                                                                     \
    }

int main(int argc, char **argv)
{
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < CASES; i++) {
            bool is_edge = i < EDGES * EDGES;

            inputs[kind][0][i] = input(kind, is_edge ? i % EDGES : -1);
            inputs[kind][1][i] = input(kind, is_edge ? i / EDGES : -1);
            inputs[kind][2][i] = input(kind, is_edge ? (i * 7 + i / EDGES * 5) % EDGES : -1);
        }
    }
    compute<<<1, CASES>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int row = 0; row < COUNT; row++) {
        Type_l sum = 0;

        for (int i = 0; i < CASES; i++) {
            sum = (sum ^ defined_part(row, i)) * 0x9e3779b97f4a7c15;
            sum ^= sum >> 32;
        }
        printf("%08x %s\n", (unsigned)sum, texts[row]);
    }

    int row = 0;
    APPROXIMATE(JUDGE)
    if (FILE *file = argc > 1 ? fopen(argv[1], "w") : NULL) {
        for (int row = 0; row < COUNT; row++)
            for (int i = 0; i < CASES; i++)
                fprintf(file, "%s case %d: %llx\n", texts[row], i, defined_part(row, i));
        fclose(file);
    }
}
