/* The integer intrinsics and bit casts, and with them the rounding and SIMD families. */
#ifndef JC_INTRINSICS_H
#define JC_INTRINSICS_H

#include "../vector_types.h"
#include "intrinsics_rounding.h"
#include "intrinsics_simd.h"

#define JC_BIT_CAST(name, To, From)                                                                \
    static inline To name(From x)                                                                  \
    {                                                                                              \
        To result;                                                                                 \
        __builtin_memcpy(&result, &x, sizeof result);                                              \
        return result;                                                                             \
    }

JC_BIT_CAST(__float_as_int, int, float)
JC_BIT_CAST(__float_as_uint, unsigned, float)
JC_BIT_CAST(__int_as_float, float, int)
JC_BIT_CAST(__uint_as_float, float, unsigned)
JC_BIT_CAST(__double_as_longlong, long long, double)
JC_BIT_CAST(__longlong_as_double, double, long long)

#undef JC_BIT_CAST

static inline unsigned long long jc_join_words(unsigned high, unsigned low)
{
    return (unsigned long long)high << 32 | low;
}

static inline int __double2hiint(double x)
{
    return (int)(__double_as_longlong(x) >> 32);
}
static inline int __double2loint(double x)
{
    return (int)__double_as_longlong(x);
}
static inline double __hiloint2double(int high, int low)
{
    return __longlong_as_double((long long)jc_join_words(high, low));
}

static inline int __popc(unsigned x)
{
    return __builtin_popcount(x);
}
static inline int __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}
static inline int __clz(int x)
{
    return x ? __builtin_clz(x) : 32;
}
static inline int __clzll(long long x)
{
    return x ? __builtin_clzll(x) : 64;
}
static inline int __ffs(int x)
{
    return __builtin_ffs(x);
}
static inline int __ffsll(long long x)
{
    return __builtin_ffsll(x);
}
static inline unsigned short __nv_bswap16(unsigned short x)
{
    return __builtin_bswap16(x);
}
static inline unsigned __nv_bswap32(unsigned x)
{
    return __builtin_bswap32(x);
}
static inline unsigned long long __nv_bswap64(unsigned long long x)
{
    return __builtin_bswap64(x);
}

static inline unsigned __brev(unsigned x)
{
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    return __builtin_bswap32(x);
}

static inline unsigned long long __brevll(unsigned long long x)
{
    return jc_join_words(__brev((unsigned)x), __brev((unsigned)(x >> 32)));
}

/* The position of the |offset|-th set bit, counting from `base` upwards or (offset < 0) down. */
static inline unsigned __fns(unsigned mask, unsigned base, int offset)
{
    if (offset == 0)
        return base < 32 && (mask >> base & 1) ? base : ~0u;

    int step = offset > 0 ? 1 : -1;
    for (unsigned bit = base; bit < 32; bit += step)
        if ((mask >> bit & 1) && (offset -= step) == 0)
            return bit;
    return ~0u;
}

static inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    unsigned result = 0;

    for (int i = 0; i < 4; i++)
        result |= (unsigned)(jc_join_words(y, x) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

static inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift)
{
    return (unsigned)(jc_join_words(high, low) << (shift < 32 ? shift : 32) >> 32);
}

static inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return (unsigned)(jc_join_words(high, low) >> (shift < 32 ? shift : 32));
}

static inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_lc(low, high, shift & 31);
}

static inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_rc(low, high, shift & 31);
}

static inline int __mul24(int x, int y)
{
    return (int)((long long)((int)((unsigned)x << 8) >> 8) * ((int)((unsigned)y << 8) >> 8));
}

static inline unsigned __umul24(unsigned x, unsigned y)
{
    return (x & 0xffffff) * (y & 0xffffff);
}
static inline int __mulhi(int x, int y)
{
    return (int)((long long)x * y >> 32);
}
static inline unsigned __umulhi(unsigned x, unsigned y)
{
    return (unsigned)(1ull * x * y >> 32);
}
static inline long long __mul64hi(long long x, long long y)
{
    return (long long)((__int128_t)x * y >> 64);
}
static inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    return (unsigned long long)((__uint128_t)x * y >> 64);
}

static inline int __hadd(int x, int y)
{
    return (int)((0ll + x + y) >> 1);
}
static inline int __rhadd(int x, int y)
{
    return (int)((1ll + x + y) >> 1);
}
static inline unsigned __uhadd(unsigned x, unsigned y)
{
    return (unsigned)((0ull + x + y) >> 1);
}
static inline unsigned __urhadd(unsigned x, unsigned y)
{
    return (unsigned)((1ull + x + y) >> 1);
}
static inline unsigned __sad(int x, int y, unsigned z)
{
    return z + (x > y ? 0u + x - y : 0u + y - x);
}
static inline unsigned __usad(unsigned x, unsigned y, unsigned z)
{
    return z + (x > y ? x - y : y - x);
}

/* Dot products of packed bytes, and of two packed shorts with the low or high two bytes. */
#define JC_DOT_PRODUCTS(Word, Bytes, Shorts)                                                       \
    static inline Word __dp4a(Bytes a, Bytes b, Word c)                                            \
    {                                                                                              \
        return (Word)(0ll + c + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);                    \
    }                                                                                              \
    static inline Word __dp2a_lo(Shorts a, Bytes b, Word c)                                        \
    {                                                                                              \
        return (Word)(0ll + c + a.x * b.x + a.y * b.y);                                            \
    }                                                                                              \
    static inline Word __dp2a_hi(Shorts a, Bytes b, Word c)                                        \
    {                                                                                              \
        return (Word)(0ll + c + a.x * b.z + a.y * b.w);                                            \
    }                                                                                              \
    JC_PACKED_DOT_PRODUCT(__dp4a, Word, Bytes, Bytes)                                              \
    JC_PACKED_DOT_PRODUCT(__dp2a_lo, Word, Shorts, Bytes)                                          \
    JC_PACKED_DOT_PRODUCT(__dp2a_hi, Word, Shorts, Bytes)

#define JC_PACKED_DOT_PRODUCT(name, Word, Left, Right)                                             \
    static inline Word name(Word a, Word b, Word c)                                                \
    {                                                                                              \
        return name(__builtin_bit_cast(Left, a), __builtin_bit_cast(Right, b), c);                 \
    }

JC_DOT_PRODUCTS(int, char4, short2)
JC_DOT_PRODUCTS(unsigned, uchar4, ushort2)

#undef JC_PACKED_DOT_PRODUCT
#undef JC_DOT_PRODUCTS

#endif
