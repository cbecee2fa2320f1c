/* One 16-bit type with its pair type and all their functions. It has no guard: cuda_fp16.h and
 * cuda_bf16.h each include it once, after defining the macros that are undefined below. */
#include "math_narrow.h"
#include "math_rounding.h"

#include <math.h>

/* JC_NAME(__float2, _rn) is __float2half_rn or __float2bfloat16_rn. */
#define JC_NAME(before, after) JC_JOIN_EXPANDED(before, JC_STEM, after)
#define JC_JOIN_EXPANDED(a, b, c) JC_JOIN(a, b, c)
#define JC_JOIN(a, b, c) a##b##c

#include "math_narrow_types.h"

#include "math_narrow_functions.h"

#undef JC_JOIN
#undef JC_JOIN_EXPANDED
#undef JC_NAME

#undef JC_FRACTION
#undef JC_OTHER_SCALAR
#undef JC_PAIR_RAW
#undef JC_PAIR
#undef JC_SCALAR_RAW
#undef JC_SCALAR
#undef JC_STEM
