/* The keywords of CUDA C++, by the part that they play in a declaration, as lists for syntax_is. */
#ifndef SOURCE_CXX_KEYWORDS_H
#define SOURCE_CXX_KEYWORDS_H

#define KEYWORDS_TYPE                                                                              \
    "void bool char short int long float double signed unsigned auto wchar_t char16_t char32_t "   \
    "__int128"
#define KEYWORDS_CV "const volatile __restrict__ __restrict restrict"
#define KEYWORDS_QUALIFIER                                                                         \
    KEYWORDS_CV                                                                                    \
        " static inline extern constexpr consteval constinit typedef typename friend virtual "     \
        "explicit mutable register thread_local __global__ __device__ __host__ __shared__ "        \
        "__constant__ __managed__ __forceinline__ __noinline__ __inline__ __grid_constant__"
#define KEYWORDS_ATTRIBUTE                                                                         \
    "__attribute__ __launch_bounds__ __maxnreg__ __cluster_dims__ __align__ alignas __declspec"
#define KEYWORDS_CLASS "struct class union enum"
#define KEYWORDS_OTHER                                                                             \
    "if else for while do switch case default break continue return goto try catch throw new "     \
    "delete sizeof alignof typeid this true false nullptr static_cast dynamic_cast const_cast "    \
    "reinterpret_cast static_assert namespace using template operator public private protected "   \
    "asm __asm__ not and or xor decltype noexcept"

#endif
