/* Tables of the headers and names of C, C++ and CUDA. */
#include "source/compose/libraries.h"

#include "base/alloc.h"
#include "base/text.h"

#include <string.h>

static const char ALWAYS_INCLUDED[] =
    "assert.h ctype.h float.h limits.h math.h stdint.h stdio.h stdlib.h string.h time.h";

/* A name that ends in * stands for all that start so. */
static const struct {
    const char *library; /* the namespace that the names are in, or NULL */
    const char *header;
    const char *names;
} headers[] = {
    {NULL, "unistd.h", "sleep usleep getpid"},
    {NULL, "errno.h", "errno"},
    {NULL, "sys/time.h", "gettimeofday"},
    {NULL, "omp.h", "omp_*"},
    {NULL, "cuda_fp16.h", "half half2 __half* __float2half* __floats2half2_rn"},
    {NULL, "cuda_bf16.h", "__nv_bfloat16* nv_bfloat16* __float2bfloat16* __bfloat16*"},
    {NULL, "cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex make_cu*"},
    {NULL, "cooperative_groups.h", "cooperative_groups"},
    {NULL, "mma.h", "nvcuda"},
    {NULL, "cublas_v2.h", "cublas*"},
    {NULL, "curand.h", "curandGenerator_t curandCreateGenerator"},
    {NULL, "curand_kernel.h", "curandState* curand_*"},
    {NULL, "cufft.h", "cufft*"},
    {NULL, "cub/cub.cuh", "cub"},
    {NULL, "notebook.h", "nb_*"},
    {"std", "algorithm",
     "sort stable_sort min max min_element max_element minmax_element fill fill_n copy copy_if "
     "reverse find find_if count count_if transform for_each equal generate unique all_of any_of "
     "is_sorted clamp shuffle lower_bound upper_bound binary_search none_of remove_if rotate "
     "partition nth_element next_permutation minmax"},
    {"std", "any", "any any_cast"},
    {"std", "array", "array"},
    {"std", "atomic", "atomic atomic_flag memory_order*"},
    {"std", "bitset", "bitset"},
    {"std", "chrono", "chrono"},
    {"std", "cmath", "sqrt abs fabs exp log pow sin cos floor ceil round isnan"},
    {"std", "complex", "complex"},
    {"std", "cstdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"},
    {"std", "cstdio", "printf puts"},
    {"std", "cstdlib", "rand srand malloc free exit"},
    {"std", "cstring", "memcpy memset strlen"},
    {"std", "deque", "deque"},
    {"std", "filesystem", "filesystem"},
    {"std", "fstream", "ifstream ofstream fstream"},
    {"std", "functional", "function plus greater less multiplies hash"},
    {"std", "iomanip", "setw setprecision setfill"},
    {"std", "iostream", "cout cerr cin endl ostream istream"},
    {"std", "iterator", "back_inserter ostream_iterator istream_iterator distance"},
    {"std", "limits", "numeric_limits"},
    {"std", "list", "list"},
    {"std", "map", "map"},
    {"std", "memory", "unique_ptr shared_ptr make_unique make_shared"},
    {"std", "mutex", "mutex lock_guard unique_lock scoped_lock"},
    {"std", "new", "bad_alloc bad_array_new_length nothrow* align_val_t set_new_handler launder"},
    {"std", "numeric", "iota accumulate reduce inner_product partial_sum inclusive_scan gcd"},
    {"std", "optional", "optional"},
    {"std", "queue", "queue priority_queue"},
    {"std", "random", "mt19937* random_device default_random_engine uniform_* normal_distribution"},
    {"std", "set", "set"},
    {"std", "sstream", "stringstream ostringstream istringstream"},
    {"std", "stack", "stack"},
    {"std", "stdexcept", "runtime_error invalid_argument out_of_range"},
    {"std", "string", "string to_string stoi stof getline"},
    {"std", "string_view", "string_view"},
    {"std", "thread", "thread this_thread"},
    {"std", "tuple", "tuple make_tuple tie"},
    {"std", "type_traits", "is_* enable_if* conditional*"},
    {"std", "unordered_map", "unordered_map"},
    {"std", "unordered_set", "unordered_set"},
    {"std", "utility", "pair make_pair move swap"},
    {"std", "valarray", "valarray"},
    {"std", "variant", "variant visit holds_alternative"},
    {"std", "vector", "vector"},
    {"thrust", "thrust/copy.h", "copy copy_if"},
    {"thrust", "thrust/count.h", "count count_if"},
    {"thrust", "thrust/device_ptr.h", "device_ptr device_pointer_cast raw_pointer_cast"},
    {"thrust", "thrust/device_vector.h", "device_vector"},
    {"thrust", "thrust/execution_policy.h", "device host"},
    {"thrust", "thrust/extrema.h", "min_element max_element minmax_element"},
    {"thrust", "thrust/fill.h", "fill fill_n"},
    {"thrust", "thrust/for_each.h", "for_each"},
    {"thrust", "thrust/functional.h", "plus multiplies greater less negate maximum minimum"},
    {"thrust", "thrust/generate.h", "generate"},
    {"thrust", "thrust/host_vector.h", "host_vector"},
    {"thrust", "thrust/inner_product.h", "inner_product"},
    {"thrust", "thrust/iterator/counting_iterator.h", "counting_iterator make_counting_iterator"},
    {"thrust", "thrust/reduce.h", "reduce reduce_by_key"},
    {"thrust", "thrust/reverse.h", "reverse"},
    {"thrust", "thrust/scan.h", "inclusive_scan* exclusive_scan*"},
    {"thrust", "thrust/sequence.h", "sequence"},
    {"thrust", "thrust/sort.h", "sort* stable_sort* is_sorted"},
    {"thrust", "thrust/transform.h", "transform"},
    {"thrust", "thrust/transform_reduce.h", "transform_reduce"},
    {"thrust", "thrust/unique.h", "unique"},
};

/* Headers that start so cost seconds, or a library, and their names start with the second word. */
static const char *const large_libraries[][2] = {
    {"thrust/", "thrust"}, {"cub/", "cub"},     {"cublas", "cublas"},
    {"curand", "curand"},  {"cufft", "cufft"},  {"cusparse", "cusparse"},
    {"cudnn", "cudnn"},    {"mma.h", "nvcuda"}, {"cusolver", "cusolver"},
    {"nccl", "nccl"},      {"nvrtc", "nvrtc"},  {"cooperative_groups", "cooperative_groups"},
};

/* Headers of C, POSIX and the toolkit. Those of C++ are known by having no extension. */
static const char KNOWN_HEADERS[] =
    "assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h "
    "setjmp.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h "
    "wchar.h dirent.h dlfcn.h fcntl.h getopt.h malloc.h memory.h omp.h pthread.h sched.h strings.h "
    "unistd.h sys/* bits/* notebook.h thrust/* cub/* cuda* cublas* cuComplex.h cudnn* cufft* "
    "curand* cusolver* cusparse* cooperative_groups* device_* driver_* vector_* math_* mma.h "
    "nccl.h "
    "nvrtc.h nvtx3/*";

static const char SETTINGS[] = "_* NDEBUG THRUST_* CUB_* CCCL_* LIBCUDACXX_*";
/* Users give these prefixes to checking macros too, which take arguments. */
static const char PLAIN_SETTINGS[] = "CUDA_* CUBLAS* CURAND* CUFFT* CUSPARSE* CUSOLVER* CUDNN* "
                                     "NVTX_* NCCL_* DISABLE_CUSPARSE* QUALIFIERS";

/* The language or its library calls these by their bare names, or lets a program replace them. */
static const char CALLED_UNSEEN[] =
    "begin end cbegin cend rbegin rend size ssize empty data get swap iter_swap iter_move "
    "make_error_code make_error_condition strong_order weak_order partial_order abs sqrt exp log "
    "log10 pow sin cos tan asin acos atan atan2 sinh cosh tanh isnan isinf copysign malloc calloc "
    "realloc free aligned_alloc posix_memalign rand __*";

static const char QUIET_NAMES[] =
    "size_t ssize_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "
    "uintptr_t uint FILE NULL M_* INT_M* UINT_MAX LONG_M* SIZE_MAX RAND_MAX FLT_* DBL_* INFINITY "
    "NAN dim3 char2 char3 char4 uchar2 uchar3 uchar4 short2 short4 int2 int3 int4 uint2 uint3 "
    "uint4 "
    "float2 float3 float4 double2 double3 double4 half half2 __half __half2 __nv_bfloat16 "
    "cuComplex cuDoubleComplex make_float* make_double* make_int* make_uint* make_uchar* "
    "cudaStream_t cudaEvent_t cudaError_t cudaSuccess cudaDeviceProp cudaTextureObject_t "
    "cudaGraph_t "
    "cudaGraphExec_t cublasHandle_t cufftHandle curandGenerator_t curandState* sqrt sqrtf pow powf "
    "exp expf log logf log2 sin sinf cos cosf atan fabs fabsf ceil floor min max vector array "
    "string string_view map set unordered_map unordered_set list deque pair tuple optional complex "
    "bitset function atomic mutex unique_ptr shared_ptr numeric_limits mt19937* uniform_* "
    "normal_distribution device_vector host_vector device_ptr";

static bool matches(const char *name, const char *patterns)
{
    for (const char *at = patterns; *at; at += *at == ' ') {
        size_t length = strcspn(at, " ");
        bool is_prefix = at[length - 1] == '*';

        if (strncmp(name, at, length - is_prefix) == 0 && (is_prefix || !name[length]))
            return true;
        at += length;
    }
    return false;
}

void libraries_list_always_included(struct strv *wanted)
{
    strv_split(wanted, ALWAYS_INCLUDED, " ");
}

static bool calls_for(const char *name, size_t row, const struct set *uses)
{
    const char *library = headers[row].library;
    const char *inside = library ? text_after(name, library) : NULL;

    if (inside && text_starts(inside, "::"))
        return matches(inside + 2, headers[row].names);
    /* Without its prefix only for std, which people bring in with a using-directive. */
    return (!library || (text_equal(library, "std") && set_has(uses, "std"))) &&
           matches(name, headers[row].names);
}

void libraries_list_headers_for(const char *name, const struct set *uses, struct strv *wanted)
{
    for (size_t row = 0; row < COUNT_OF(headers); row++)
        if (calls_for(name, row, uses))
            strv_push(wanted, headers[row].header);
}

void libraries_list_names(const char *library, struct strv *names)
{
    struct strv patterns = STRV_INIT;

    for (size_t row = 0; row < COUNT_OF(headers); row++)
        if (text_equal(headers[row].library, library))
            strv_split(&patterns, headers[row].names, " *");
    for (size_t i = 0; i < patterns.count; i++)
        if (!text_ends(patterns.items[i], "_"))
            strv_push(names, patterns.items[i]);
    strv_release(&patterns);
}

bool libraries_know_header(const char *header)
{
    return !strpbrk(header, "./") || matches(header, KNOWN_HEADERS);
}

bool libraries_can_do_without(const char *header, const struct set *words)
{
    for (size_t i = 0; i < COUNT_OF(large_libraries); i++) {
        if (!text_starts(header, large_libraries[i][0]))
            continue;
        SET_FOREACH(words, name)
            if (strncasecmp(name, large_libraries[i][1], strlen(large_libraries[i][1])) == 0)
                return false;
        return true;
    }
    return false;
}

bool libraries_is_setting(const char *macro, bool takes_arguments)
{
    return matches(macro, SETTINGS) || (!takes_arguments && matches(macro, PLAIN_SETTINGS));
}

/* A library puts its own name and an underscore before its settings. */
bool libraries_may_set_unknown_header(const char *macro)
{
    return strchr(macro, '_') || text_is_among(macro, "NDEBUG DEBUG");
}

bool libraries_call_unseen(const char *function)
{
    return matches(function, CALLED_UNSEEN);
}

bool libraries_is_quiet(const char *name)
{
    const char *last_colon = strrchr(name, ':');

    return matches(last_colon ? last_colon + 1 : name, QUIET_NAMES);
}
