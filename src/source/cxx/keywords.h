/*
 * The keywords of CUDA C++, by the part that they play in a declaration, as lists for syntax_is.
 * Words that only some dialects reserve, such as restrict and typeof, stay free for use as names.
 */
#ifndef SOURCE_CXX_KEYWORDS_H
#define SOURCE_CXX_KEYWORDS_H

#define KEYWORDS_TYPE                                                                              \
    "void bool char short int long float double signed unsigned auto wchar_t char16_t "            \
    "char32_t __int128"
#define KEYWORDS_TYPE_OF "decltype __typeof __typeof__"
#define KEYWORDS_CLASS "struct class union enum"
#define KEYWORDS_CV "const volatile __restrict__ __restrict"
/* A function cannot have these. */
#define KEYWORDS_MEMORY "__shared__ __constant__ __managed__"
#define KEYWORDS_QUALIFIER                                                                         \
    KEYWORDS_CV " " KEYWORDS_MEMORY                                                                \
                " static inline extern constexpr consteval constinit typedef typename friend "     \
                "virtual explicit mutable register thread_local __global__ __device__ __host__ "   \
                "__forceinline__ __noinline__ __inline__ __inline __grid_constant__ __extension__"
/* Each has arguments in parentheses. */
#define KEYWORDS_ATTRIBUTE                                                                         \
    "__attribute__ __attribute __launch_bounds__ __maxnreg__ __cluster_dims__ __align__ alignas "  \
    "__declspec"
#define KEYWORDS_STATEMENT                                                                         \
    "if else for while do switch case default break continue return goto try catch throw"
#define KEYWORDS_OTHER                                                                             \
    "new delete sizeof alignof typeid this true false nullptr static_cast dynamic_cast "           \
    "const_cast reinterpret_cast static_assert namespace using template operator public private "  \
    "protected asm __asm__ not and or xor noexcept"

#define KEYWORDS_ALL                                                                               \
    KEYWORDS_TYPE " " KEYWORDS_TYPE_OF " " KEYWORDS_CLASS " " KEYWORDS_QUALIFIER                   \
                  " " KEYWORDS_ATTRIBUTE " " KEYWORDS_STATEMENT " " KEYWORDS_OTHER

#endif
