/*
 * Has the compiler describe the functions that Python calls, and gives each an entry.
 * source/callable/entries.c writes the uses of these macros. NVRTC reads this file too, so it
 * includes nothing. What is spelled after the user's code starts with jc_, for fear of macros.
 */
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
struct CUstream_st;

#ifdef __CUDACC_RTC__
#define JC_PYTHON_CODE __device__
#define JC_PYTHON_DATA __device__
#else
#define JC_PYTHON_CODE
#define JC_PYTHON_DATA __attribute__((used)) static
#endif

namespace jc_python
{

typedef unsigned long long Word;

/* As Type.of() in python/jupyter_cuda/c_types.py takes it apart. */
enum { SCALAR_SIZE = 8, LANES = 16, PASSING = 20, IS_CONST = 24, ALIGNMENT = 32, SIZE = 44 };
enum { BY_POINTER = 1, BY_REFERENCE = 2 };

template <char Kind, Word Size, Word Lanes = 1> struct Elements {
    static constexpr Word code = Word(Kind) | Size << SCALAR_SIZE | Lanes << LANES;
};

template <class A, class B> struct Same {
    static constexpr int value = 0;
};
template <class A> struct Same<A, A> {
    static constexpr int value = 1;
};
template <class...> struct Valid {
    typedef void Type;
};

#define JC_PYTHON_LANE(Name, member)                                                               \
    template <class T, class = void> struct Name {                                                 \
        typedef void Type;                                                                         \
    };                                                                                             \
    template <class T> struct Name<T, typename Valid<decltype(&T::member)>::Type> {                \
        template <class M, class C> JC_PYTHON_CODE static M of(M C::*, char (*)[sizeof(M)] = 0);   \
        JC_PYTHON_CODE static void of(...);                                                        \
        typedef decltype(of(&T::member)) Type;                                                     \
    };
JC_PYTHON_LANE(LaneX, x)
JC_PYTHON_LANE(LaneY, y)
JC_PYTHON_LANE(LaneZ, z)
JC_PYTHON_LANE(LaneW, w)

template <class T, bool = __is_enum(T)> struct Element;

/* A class is a vector if it is nothing but members x, y, z and w of one type. */
template <class T, class Lane = typename LaneX<T>::Type> struct Record {
    static constexpr Word lanes = 1 + Same<Lane, typename LaneY<T>::Type>::value +
                                  Same<Lane, typename LaneZ<T>::Type>::value +
                                  Same<Lane, typename LaneW<T>::Type>::value;
    static constexpr bool is_vector =
        lanes * sizeof(Lane) == sizeof(T) &&
        Element<Lane>::code >> SCALAR_SIZE == Elements<0, sizeof(Lane)>::code >> SCALAR_SIZE;
    static constexpr Word code =
        is_vector ? Element<Lane>::code + ((lanes - 1) << LANES) : Record<T, void>::code;
};
template <class T> struct Record<T, void> : Elements<__is_trivially_copyable(T) ? 's' : '?', 0> {
};

template <class T> struct Element<T, false> : Record<T> {
};
template <class T> struct Element<T, true> : Element<__underlying_type(T)> {
};
template <class T> struct Element<T *, false> : Elements<'p', sizeof(T *)> {
};
#define JC_PYTHON_ELEMENT(T, kind)                                                                 \
    template <> struct Element<T, false> : Elements<kind, sizeof(T)> {                             \
    };
JC_PYTHON_ELEMENT(bool, 'b')
JC_PYTHON_ELEMENT(char, 'c')
JC_PYTHON_ELEMENT(signed char, 'i')
JC_PYTHON_ELEMENT(short, 'i')
JC_PYTHON_ELEMENT(int, 'i')
JC_PYTHON_ELEMENT(long, 'i')
JC_PYTHON_ELEMENT(long long, 'i')
JC_PYTHON_ELEMENT(unsigned char, 'u')
JC_PYTHON_ELEMENT(unsigned short, 'u')
JC_PYTHON_ELEMENT(unsigned, 'u')
JC_PYTHON_ELEMENT(unsigned long, 'u')
JC_PYTHON_ELEMENT(unsigned long long, 'u')
JC_PYTHON_ELEMENT(float, 'f')
JC_PYTHON_ELEMENT(double, 'f')
JC_PYTHON_ELEMENT(CUstream_st *, 'S')
template <> struct Element<__half, false> : Elements<'f', 2> {
};
template <> struct Element<__nv_bfloat16, false> : Elements<'B', 2> {
};
template <> struct Element<__nv_fp8_e4m3, false> : Elements<'E', 1> {
};
template <> struct Element<__nv_fp8_e5m2, false> : Elements<'M', 1> {
};

/* What has no size, such as a handle's struct, counts as void. */
template <class T, class = void> struct Sized : Elements<'v', 0> {
};
template <class T> struct Sized<T, typename Valid<char[sizeof(T)]>::Type> {
    static constexpr Word code =
        Element<T>::code | Word(alignof(T)) << ALIGNMENT | Word(sizeof(T)) << SIZE;
};

template <class T> struct Target : Sized<T> {
};
template <class T> struct Target<const T> {
    static constexpr Word code = Target<T>::code | Word(1) << IS_CONST;
};
template <class T> struct Target<volatile T> : Target<T> {
};
template <class T> struct Target<const volatile T> : Target<const T> {
};
template <class T, Word N> struct Target<T[N]> : Target<T> {
};
template <class T, Word N> struct Target<const T[N]> : Target<const T> {
};
template <class R, class... A> struct Target<R(A...)> : Elements<'?', 0> {
};

template <class T> struct Passed : Target<T> {
};
template <> struct Passed<CUstream_st *> : Target<CUstream_st *> {
};
template <class T> struct Passed<T *> {
    static constexpr Word code = Target<T>::code | Word(BY_POINTER) << PASSING;
};
template <class T> struct Passed<T *__restrict__> : Passed<T *> {
};
template <class T> struct Passed<T &> {
    static constexpr Word code = Target<T>::code | Word(BY_REFERENCE) << PASSING;
};
template <class T> struct Passed<const T &> : Passed<T> {
};
template <class T> struct Passed<T &&> : Passed<T> {
};

template <class... A> struct Parameters {
};
template <class R, class... A> JC_PYTHON_CODE Parameters<A...> jc_parameters_of(R (*)(A...));

template <Word Count> struct Description {
    Word mark, entry, count, types[Count];
};

/* The kernel finds these in what was built, by the mark. The first type is the result's. */
template <class R, class... A>
JC_PYTHON_CODE constexpr Description<1 + sizeof...(A)> jc_describe(Word entry, Parameters<A...>)
{
    return {0x9ec7a11ab1e5c0deULL, entry, 1 + sizeof...(A), {Passed<R>::code, Passed<A>::code...}};
}

#define JC_PYTHON_DESCRIBE(number, Result)                                                         \
    JC_PYTHON_DATA auto jc_description_##number =                                                  \
        jc_python::jc_describe<Result>(number, jc_parameters_##number());

#ifndef __CUDACC_RTC__

/* As in runtime/python/entry.h. */
struct jc_entry {
    const void *kernel;
    void (*call)(void **arguments, void *result);
};

template <class T> struct Argument {
    static T &&at(void *bytes) { return static_cast<T &&>(*(T *)bytes); }
};
template <class T> struct Argument<T &> {
    static T &at(void *bytes) { return **(T **)bytes; }
};
template <class T> struct Argument<const T &> {
    static const T &at(void *bytes) { return *(T *)bytes; }
};
template <class T> struct Argument<T &&> : Argument<T> {
};

template <class R> struct Returned {
    typedef R Type;
};
template <class R> struct Returned<R &> : Returned<R> {
};
template <class R> struct Returned<const R> : Returned<R> {
};

template <int... I> struct Indices {
};
template <int N, int... I> struct IndicesTo : IndicesTo<N - 1, N - 1, I...> {
};
template <int... I> struct IndicesTo<0, I...> {
    typedef Indices<I...> Type;
};

template <class Caller, class> struct jc_host;
template <class Caller, class... A> struct jc_host<Caller, Parameters<A...>> {
    typedef typename Returned<decltype(Caller::jc_call(Argument<A>::at(0)...))>::Type jc_result;

    template <int... I> static void store(void **arguments, void *, Indices<I...>, void *)
    {
        (void)arguments;
        Caller::jc_call(Argument<A>::at(arguments[I])...);
    }

    template <class R, int... I>
    static void store(void **arguments, void *result, Indices<I...>, R *)
    {
        const R value = Caller::jc_call(Argument<A>::at(arguments[I])...);

        (void)arguments;
        memcpy(result, (const void *)&value, sizeof value);
    }

    static void jc_enter(void **arguments, void *result)
    {
        store(arguments, result, typename IndicesTo<sizeof...(A)>::Type(), (jc_result *)0);
    }
};

/* What a variable's entry does: tell its size, or copy its value out or in. */
enum { TELL_SIZE, SAVE, RESTORE };

template <class T> Word jc_move_host(T &variable, void *bytes, int task)
{
    if (task != TELL_SIZE)
        memcpy(task == SAVE ? bytes : (void *)&variable, task == SAVE ? (void *)&variable : bytes,
               sizeof variable);
    return __is_trivially_copyable(T) ? sizeof variable : 0;
}

template <class T> Word jc_move_device(T &variable, void *bytes, int task)
{
    if (task == SAVE)
        cudaMemcpyFromSymbol(bytes, variable, sizeof variable, 0, cudaMemcpyDefault);
    if (task == RESTORE)
        cudaMemcpyToSymbol(variable, bytes, sizeof variable, 0, cudaMemcpyDefault);
    return sizeof variable;
}

} // namespace jc_python

extern "C" int jc_python_serve(const jc_python::jc_entry *entries, int argc, char **argv);

#define JC_PYTHON_FUNCTION(number, ...)                                                            \
    struct jc_caller_##number {                                                                    \
        template <class... jc_types>                                                               \
        static auto jc_call(jc_types &&...jc_values)                                               \
            -> decltype(__VA_ARGS__(static_cast<jc_types &&>(jc_values)...))                       \
        {                                                                                          \
            return __VA_ARGS__(static_cast<jc_types &&>(jc_values)...);                            \
        }                                                                                          \
    };                                                                                             \
    typedef jc_python::jc_host<jc_caller_##number, jc_parameters_##number> jc_host_##number;

#else
} // namespace jc_python
#endif
