/* make_float4() and its relatives, one for each type of vector_types.h. */
#ifndef JC_VECTOR_FUNCTIONS_H
#define JC_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define JC_MAKE(type, parameters, ...)                                                             \
    static __inline__ type make_##type parameters                                                  \
    {                                                                                              \
        type made = {__VA_ARGS__};                                                                 \
        return made;                                                                               \
    }

#define JC_MAKERS(name, T)                                                                         \
    JC_MAKE(name##1, (T x), x)                                                                     \
    JC_MAKE(name##2, (T x, T y), x, y)                                                             \
    JC_MAKE(name##3, (T x, T y, T z), x, y, z)                                                     \
    JC_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)

#define JC_WIDE_MAKERS(name, T)                                                                    \
    JC_MAKERS(name, T)                                                                             \
    JC_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                         \
    JC_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

JC_MAKERS(char, signed char)
JC_MAKERS(uchar, unsigned char)
JC_MAKERS(short, short)
JC_MAKERS(ushort, unsigned short)
JC_MAKERS(int, int)
JC_MAKERS(uint, unsigned int)
JC_MAKERS(float, float)
JC_WIDE_MAKERS(long, long)
JC_WIDE_MAKERS(ulong, unsigned long)
JC_WIDE_MAKERS(longlong, long long)
JC_WIDE_MAKERS(ulonglong, unsigned long long)
JC_WIDE_MAKERS(double, double)

#undef JC_WIDE_MAKERS
#undef JC_MAKERS
#undef JC_MAKE

#endif
