/* The built-in vector types (char1 to double4) and dim3, with a GPU's sizes and alignments. */
#ifndef JC_VECTOR_TYPES_H
#define JC_VECTOR_TYPES_H

#define JC_VECTOR4(name, T, alignment)                                                             \
    typedef struct __attribute__((aligned(alignment))) name {                                      \
        T x, y, z, w;                                                                              \
    } name;

/* Pairs and quads are aligned to their size, up to 16 bytes; triples only as their element. */
#define JC_VECTORS(name, T)                                                                        \
    typedef struct name##1                                                                         \
    {                                                                                              \
        T x;                                                                                       \
    }                                                                                              \
    name##1;                                                                                       \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2                                 \
    {                                                                                              \
        T x, y;                                                                                    \
    }                                                                                              \
    name##2;                                                                                       \
    typedef struct name##3                                                                         \
    {                                                                                              \
        T x, y, z;                                                                                 \
    }                                                                                              \
    name##3;                                                                                       \
    JC_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

/* Quads of 64-bit elements also come with the alignment in their name. */
#define JC_WIDE_VECTORS(name, T)                                                                   \
    JC_VECTORS(name, T)                                                                            \
    JC_VECTOR4(name##4_16a, T, 16)                                                                 \
    JC_VECTOR4(name##4_32a, T, 32)

JC_VECTORS(char, signed char)
JC_VECTORS(uchar, unsigned char)
JC_VECTORS(short, short)
JC_VECTORS(ushort, unsigned short)
JC_VECTORS(int, int)
JC_VECTORS(uint, unsigned int)
JC_VECTORS(float, float)
JC_WIDE_VECTORS(long, long)
JC_WIDE_VECTORS(ulong, unsigned long)
JC_WIDE_VECTORS(longlong, long long)
JC_WIDE_VECTORS(ulonglong, unsigned long long)
JC_WIDE_VECTORS(double, double)

#undef JC_WIDE_VECTORS
#undef JC_VECTORS
#undef JC_VECTOR4

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
        : x(vx), y(vy), z(vz)
    {
    }
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
