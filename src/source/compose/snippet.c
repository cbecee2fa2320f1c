/* What makes a cell of statements a program: a main around them, and the includes they need. */
#include "source/compose/snippet.h"

#include "base/strv.h"
#include "base/text.h"

#include <stdlib.h>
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
     "is_sorted clamp shuffle lower_bound"},
    {"std", "array", "array"},
    {"std", "bitset", "bitset"},
    {"std", "chrono", "chrono"},
    {"std", "cmath", "sqrt abs fabs exp log pow sin cos floor ceil round isnan"},
    {"std", "complex", "complex"},
    {"std", "cstdio", "printf puts"},
    {"std", "cstdlib", "rand srand malloc free exit"},
    {"std", "cstring", "memcpy memset strlen"},
    {"std", "deque", "deque"},
    {"std", "fstream", "ifstream ofstream fstream"},
    {"std", "functional", "function plus greater less multiplies"},
    {"std", "iomanip", "setw setprecision setfill"},
    {"std", "iostream", "cout cerr cin endl ostream istream"},
    {"std", "limits", "numeric_limits"},
    {"std", "list", "list"},
    {"std", "map", "map"},
    {"std", "memory", "unique_ptr shared_ptr make_unique make_shared"},
    {"std", "numeric", "iota accumulate reduce inner_product partial_sum inclusive_scan gcd"},
    {"std", "optional", "optional"},
    {"std", "queue", "queue priority_queue"},
    {"std", "random", "mt19937* random_device default_random_engine uniform_* normal_distribution"},
    {"std", "set", "set"},
    {"std", "sstream", "stringstream ostringstream istringstream"},
    {"std", "stack", "stack"},
    {"std", "stdexcept", "runtime_error invalid_argument out_of_range"},
    {"std", "string", "string to_string stoi stof getline"},
    {"std", "thread", "thread this_thread"},
    {"std", "tuple", "tuple make_tuple tie"},
    {"std", "type_traits", "is_* enable_if* conditional*"},
    {"std", "unordered_map", "unordered_map"},
    {"std", "unordered_set", "unordered_set"},
    {"std", "utility", "pair make_pair move swap"},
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

static bool is_called_for(size_t row, const struct set *uses)
{
    const char *library = headers[row].library;

    if (library && !set_has(uses, library))
        return false;
    SET_FOREACH(uses, name) {
        const char *inside = library ? text_after(name, library) : NULL;

        if (inside && text_starts(inside, "::") && matches(inside + 2, headers[row].names))
            return true;
        /* Without its prefix only for std, which people bring in with a using-directive. */
        if ((!library || text_equal(library, "std")) && matches(name, headers[row].names))
            return true;
    }
    return false;
}

void snippet_add_includes(const struct set *uses, struct buf *out)
{
    struct strv wanted = STRV_INIT;

    strv_split(&wanted, ALWAYS_INCLUDED, " ");
    for (size_t row = 0; row < COUNT_OF(headers); row++)
        if (is_called_for(row, uses))
            strv_push(&wanted, headers[row].header);
    for (size_t i = 0; i < wanted.count; i++)
        buf_addf(out, "#include <%s>\n", wanted.items[i]);
    strv_release(&wanted);
}

void snippet_list_names(const char *library, struct strv *names)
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

bool snippet_can_do_without(const char *header, const struct set *uses)
{
    for (size_t i = 0; i < COUNT_OF(large_libraries); i++) {
        if (!text_starts(header, large_libraries[i][0]))
            continue;
        SET_FOREACH(uses, name)
            if (strncasecmp(name, large_libraries[i][1], strlen(large_libraries[i][1])) == 0)
                return false;
        return true;
    }
    return false;
}

struct separation {
    struct set needed_outside; /* used by something that has to be at file scope */
    struct set locals;
    struct set changing; /* variables at file scope, which a statement may have assigned */
    struct set macros;   /* defined since the last statement */
    struct set macros_in_use;
    bool has_run_code;
};

static bool is_variable(const struct item *item)
{
    return item->kind == ITEM_VARIABLE || item->kind == ITEM_DEVICE_VARIABLE;
}

static void survey(const struct items *cell, const struct items *known, struct separation *state)
{
    struct set used_by_known = {0};

    for (size_t i = 0; i < known->count; i++) {
        set_add_all(&used_by_known, &known->items[i].names.uses);
        if (is_variable(&known->items[i]) ||
            (known->items[i].kind == ITEM_MACRO &&
             set_overlaps(&known->items[i].names.uses, &state->changing)))
            set_add_all(&state->changing, &known->items[i].defines);
    }
    for (size_t i = cell->count; i-- > 0;) {
        const struct item *item = &cell->items[i];

        if (item->kind == ITEM_CONSTANT && set_overlaps(&item->defines, &used_by_known))
            set_add_all(&state->needed_outside, &item->defines);
        if (item->kind >= ITEM_DEVICE_VARIABLE || item->kind == ITEM_TYPE || *item->scope ||
            item->kind == ITEM_ASSERTION || set_overlaps(&item->defines, &state->needed_outside))
            set_add_all(&state->needed_outside, &item->names.uses);
    }
    set_release(&used_by_known);
}

/* Lifting it would run its initialiser before the statements that it may depend on. */
static bool depends_on_statements(const struct item *item, const struct separation *state)
{
    return set_overlaps(&item->names.uses, &state->locals) ||
           (state->has_run_code && item->kind >= ITEM_VARIABLE &&
            (item->runs_code || set_overlaps(&item->names.uses, &state->changing)));
}

static bool is_local(const struct item *item, const struct separation *state)
{
    if (item->kind <= ITEM_RESULT)
        return true;
    /* A macro that changes between two statements has to change there. */
    if (item->kind == ITEM_MACRO)
        return set_overlaps(&item->defines, &state->macros_in_use);
    if (item->kind >= ITEM_DEVICE_VARIABLE || *item->scope || item->owner)
        return false;
    return depends_on_statements(item, state) ||
           (item->kind == ITEM_VARIABLE && !set_overlaps(&item->defines, &state->needed_outside));
}

/* Returns whether the item goes inside main. */
static bool place(struct item *item, struct separation *state)
{
    if (is_local(item, state)) {
        state->has_run_code = true;
        set_add_all(&state->locals, &item->defines);
        set_add_all(&state->macros_in_use, &state->macros);
        set_release(&state->macros);
        return true;
    }
    if (item->kind == ITEM_MACRO)
        set_add_all(&state->macros, &item->defines);
    if (is_variable(item) ||
        (item->kind == ITEM_MACRO && (set_overlaps(&item->names.uses, &state->locals) ||
                                      set_overlaps(&item->names.uses, &state->changing))))
        set_add_all(&state->changing, &item->defines);
    /* At file scope, a constant named gamma or y1 would collide with the C library's. */
    item->outlives_main = item->kind == ITEM_CONSTANT && !*item->scope && !item->owner &&
                          !set_overlaps(&item->defines, &state->needed_outside);
    return item->outlives_main;
}

bool snippet_separate(struct items *cell, const struct items *known, struct items *body)
{
    struct separation state = {0};
    size_t kept = 0, statements = 0;

    for (size_t i = 0; i < cell->count; i++)
        statements += cell->items[i].kind <= ITEM_RESULT;
    if (!statements)
        return false;
    survey(cell, known, &state);
    for (size_t i = 0; i < cell->count; i++) {
        struct item item = cell->items[i];

        if (place(&item, &state))
            *APPEND(body->items, body->count) = item;
        else
            cell->items[kept++] = item;
    }
    cell->count = kept;
    set_release(&state.macros_in_use);
    set_release(&state.macros);
    set_release(&state.changing);
    set_release(&state.needed_outside);
    set_release(&state.locals);
    return true;
}
