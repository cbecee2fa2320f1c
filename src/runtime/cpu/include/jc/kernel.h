/* The built-in variables, and the templates that a rewritten kernel expands to. */
#ifndef JC_KERNEL_H
#define JC_KERNEL_H

#include "device.h"
#include "relay.h"

/* The runtime is in the executable, so a live cell can reach these as quickly as a program does. */
#ifdef JC_LIVE
#define JC_BUILT_IN extern __thread __attribute__((tls_model("initial-exec")))
#else
#define JC_BUILT_IN extern __thread
#endif

/* The loop over a block is inlined around the kernel, and writes the index. In checked code it
   only calls the kernel, to which the index can then be const, so that reading it needs no check.
 */
#if defined(__CUDA_ARCH__) && !defined(JC_CHECKED)
JC_BUILT_IN uint3 threadIdx __asm__("jc_thread_index");
#else
JC_BUILT_IN const uint3 threadIdx __asm__("jc_thread_index");
#endif
JC_BUILT_IN const uint3 blockIdx __asm__("jc_block_index");
#ifdef JC_CHECKED
/* To the compiler, a const object of a class with constructors still needs checking. */
JC_BUILT_IN const uint3 blockDim __asm__("jc_block_size");
JC_BUILT_IN const uint3 gridDim __asm__("jc_grid_size");
#else
JC_BUILT_IN const dim3 blockDim __asm__("jc_block_size");
JC_BUILT_IN const dim3 gridDim __asm__("jc_grid_size");
#endif
static const int warpSize = 32;

/* Every `extern __shared__` array is this one. */
JC_BUILT_IN char jc_dynamic_shared[];
extern "C" {
JC_BUILT_IN bool jc_one_thread;
}

namespace jc_cpu
{

template <unsigned... Index> struct Indices {
};
template <unsigned Count, unsigned... Index>
struct MakeIndices : MakeIndices<Count - 1, Count - 1, Index...> {
};
template <unsigned... Index> struct MakeIndices<0, Index...> {
    typedef Indices<Index...> Type;
};

/* How a kernel's body receives a parameter. A GPU copies an argument's bytes and runs no
   constructor or destructor for it, so a class that has them is passed by reference to such a copy.
 */
template <class T, bool = __is_trivially_copyable(T)> struct Passing {
    typedef T Type;
};
template <class T> struct Passing<T, false> {
    typedef T &Type;
};
template <class T> using Parameter = typename Passing<T>::Type;

/* An argument as it travels to the threads: a value's bytes, or a reference's address. */
template <class T> struct Argument {
    struct Bytes {
        alignas(T) char data[sizeof(T)];
    } bytes;
    JC_MEMBER explicit Argument(const void *from) { __builtin_memcpy(&bytes, from, sizeof bytes); }
    JC_MEMBER T &get() { return *(T *)&bytes; }
    JC_MEMBER static const void *locate(T &value, const void *&&)
    {
        return (const void *)__builtin_addressof(value);
    }
};

template <class T> struct Argument<T &> {
    T *address;
    JC_MEMBER explicit Argument(const void *from) : address(*(T *const *)from) {}
    JC_MEMBER T &get() { return *address; }
    JC_MEMBER static const void *locate(T &value, const void *&&holder)
    {
        holder = (const void *)__builtin_addressof(value);
        return &holder;
    }
};

/* Every function on the way to a body has this. Otherwise newer compilers inline a small body into
   one that lacks it, and that into one that has it, and the body loses its checks. */
#define JC_UNCHECKED __attribute__((no_sanitize("thread")))

/* A kernel `void k(A a) { BODY }` becomes `Kernel<A>::enter(name, bound, [](A a) { BODY }, a)`,
   so that a launch is an ordinary call and the loop over a block is inlined around the body. */
template <class... T> class Kernel
{
    template <class Body> JC_UNCHECKED JC_MEMBER static void thread(Argument<T>... own)
    {
        char no_captures = 0;
        (*(Body *)&no_captures)(static_cast<Parameter<T> &&>(own.get())...);
    }

    template <class Body> JC_UNCHECKED JC_MEMBER static void threads(const Argument<T>... arguments)
    {
#ifdef JC_CHECKED
        uint3 *place = const_cast<uint3 *>(&threadIdx);
        __asm__("" : "+r"(place));
        volatile uint3 &index = *place;
#elif defined(__CUDA_ARCH__)
        uint3 &index = threadIdx;
#endif
#ifdef __CUDA_ARCH__
        const unsigned width = blockDim.x;
        for (unsigned x = index.x;; x = 0) {
            do {
                index.x = x;
                thread<Body>(arguments...);
                if (jc_one_thread)
                    return;
            } while (__builtin_expect(++x < width, 1));
            index.y = index.y + 1;
            if (index.y < blockDim.y)
                continue;
            index.y = 0;
            index.z = index.z + 1;
            if (index.z == blockDim.z)
                return;
        }
#else
        thread<Body>(arguments...);
#endif
    }

    template <class Body, unsigned... Index>
    JC_UNCHECKED JC_MEMBER static void unpack(const void *const *arguments, Indices<Index...>)
    {
        threads<Body>(Argument<T>(arguments[Index])...);
    }

    template <class Body> JC_UNCHECKED static void run(const void *const *arguments)
    {
        unpack<Body>(arguments, typename MakeIndices<sizeof...(T)>::Type());
    }

    template <class... Pointer>
    JC_MEMBER static void launch(const jc_kernel_code *code, Pointer... pointers)
    {
        const void *arguments[] = {pointers..., nullptr};
        jc_kernel_launch(code, arguments);
    }

public:
    template <class Body>
    JC_MEMBER static void enter(const char *name, unsigned max_threads, const Body &, T &...values)
    {
        const jc_parameter parameters[] = {{sizeof(Argument<T>), alignof(Argument<T>)}..., {0, 0}};
        const jc_kernel_code code = {name, run<Body>, parameters, sizeof...(T), max_threads};
        if (!jc_kernel_describes(&code))
            launch(&code, Argument<T>::locate(values, nullptr)...);
    }
};

#ifdef __CUDACC_DEBUG__
/* Where this is declared, a kernel's body becomes a function of its name, which gdb then knows. */
template <class Holder> struct jc_named_body {
    template <class... T> JC_UNCHECKED JC_MEMBER void operator()(T &&...arguments) const
    {
        Holder::jc_entry()(static_cast<T &&>(arguments)...);
    }
};
#endif

/* Binds to `extern __shared__ T name[]`, whatever T is. */
struct DynamicShared {
    template <class T> JC_MEMBER operator T &() const { return *(T *)jc_dynamic_shared; }
};

struct DynamicSharedPointer {
    template <class T> JC_MEMBER operator T *() const { return (T *)jc_dynamic_shared; }
};

/* Keeps the parameters of a kernel, whose body the host pass drops, from looking unused. */
template <class... T> char mention(const T &...);

JC_INLINE constexpr unsigned launch_bound(unsigned max_threads, unsigned = 0, unsigned = 0)
{
    return max_threads;
}

} // namespace jc_cpu

/* The build lays this file's __shared__ variables out after jc_shared_base, and writes jc_module.
 */
#ifdef __CUDA_ARCH__
static __thread char jc_shared_base __asm__("jc_shared_base") __attribute__((used));
static char *jc_shared_address() __asm__("jc_shared_address") __attribute__((used));
static char *jc_shared_address()
{
    return &jc_shared_base;
}
#ifdef __CUDACC_DEBUG__
/* A debugger is told only of the variables that are used. */
__attribute__((used)) static unsigned jc_mention_built_ins()
{
    return threadIdx.x + blockIdx.x + blockDim.x + gridDim.x;
}
#endif
#else
extern "C" struct jc_module jc_module __attribute__((visibility("hidden")));
extern "C" void jc_module_register(struct jc_module *module, bool per_thread_stream);
__attribute__((constructor(102))) static void jc_register_this_module()
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    jc_module_register(&jc_module, true);
#else
    jc_module_register(&jc_module, false);
#endif
}
#endif

#endif
