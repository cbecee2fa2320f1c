/* Translates nvcc's options into the host compiler's, for each step of a CPU-device build. */
#include "device/cpu/gcc_options.h"

#include "base/files.h"
#include "base/installed.h"
#include "compile/runtime_library.h"
#include "device/cpu/header_path.h"
#include "device/cpu/nvcc_macros.h"

#include <stdlib.h>
#include <string.h>

/* Either the CPU device has them built in, or using them is an error of its own. */
static const char TOOLKIT_LIBRARIES[] =
    "cuda cudart cudadevrt culibos cublas cublasLt curand cufft cufftw cudnn cusparse cusolver "
    "cutensor cupti nvrtc nvJitLink nvToolsExt nvjpeg nvidia-ml nccl nppc nppi npps";

/* -Xcompiler options that start like this are about host code alone. */
static const char *const host_only_prefixes[] = {
    "-W",         "-O",           "-g",       "-pg",         "-pedantic",
    "-M",         "-fsanitize",   "-flto",    "-ffast-math", "-fprofile",
    "--coverage", "-fvisibility", "-fstack-", "-fno-plt",    "-fopt-info",
};

enum language gcc_options_language(const struct build_spec *spec, const char *input)
{
    const char *extension = path_extension(input), *forced = flags_value(&spec->flags, "x");

    if (build_is_linker_input(input))
        return LANGUAGE_LINKER_INPUT;
    if (build_is_cuda_source(&spec->flags, input))
        return LANGUAGE_CUDA;
    return (forced ? text_equal(forced, "c") : text_equal(extension, ".c")) ? LANGUAGE_C
                                                                            : LANGUAGE_CXX;
}

/* nvcc splits a value at its commas, other than \, and those within quotes or parentheses. */
static void split_list(const char *list, const char *separators, struct strv *items)
{
    struct buf item = BUF_INIT;
    bool in_quotes = false;
    int depth = 0;

    for (const char *at = list;; at++) {
        if (!*at || (strchr(separators, *at) && !in_quotes && depth == 0)) {
            if (item.length)
                strv_take(items, buf_detach(&item));
            if (!*at)
                return;
            continue;
        }
        in_quotes ^= *at == '"';
        depth += (*at == '(') - (*at == ')' && depth > 0);
        at += at[0] == '\\' && at[1] == ',';
        buf_addc(&item, *at);
    }
}

static void values_of(const struct build_spec *spec, const char *name, const char *separators,
                      struct strv *items)
{
    for (size_t i = 0; i < spec->flags.count; i++)
        if (flag_is(&spec->flags.items[i], name))
            split_list(spec->flags.items[i].value, separators, items);
}

static bool is_host_only(const char *option)
{
    for (size_t i = 0; i < COUNT_OF(host_only_prefixes); i++)
        if (text_starts(option, host_only_prefixes[i]))
            return true;
    return false;
}

static void add_compiler_options(const struct build_spec *spec, enum cpu_pass pass,
                                 struct strv *argv)
{
    struct strv options = STRV_INIT;

    values_of(spec, "Xcompiler", ", ", &options);
    for (size_t i = 0; i < spec->flags.count; i++)
        if (spec->flags.items[i].kind == FLAG_UNKNOWN && flags_forward_unknown(&spec->flags))
            strv_push(&options, spec->flags.items[i].value);
    for (size_t i = 0; i < options.count; i++) {
        const char *folder = text_after(options.items[i], "-I");

        if ((pass == CPU_PASS_HOST || !is_host_only(options.items[i])) &&
            !(folder && *folder && header_path_is_toolkits(folder)))
            strv_push(argv, options.items[i]);
    }
    strv_release(&options);
}

bool gcc_options_user_gave(const struct build_spec *spec, const char *option)
{
    struct strv options = STRV_INIT;

    add_compiler_options(spec, CPU_PASS_HOST, &options);
    bool is_given = strv_contains(&options, option);
    strv_release(&options);
    return is_given;
}

static bool is_shared_object(const struct build_spec *spec)
{
    return spec->product == BUILD_SHARED_LIBRARY || spec->product == BUILD_LIVE_MODULE;
}

static void add_dialect(const struct build_spec *spec, enum language language, struct strv *argv)
{
    const char *standard = flags_value(&spec->flags, "std");

    if (language != LANGUAGE_C)
        strv_pushf(argv, "-std=%s", standard ? standard : "gnu++17");
    strv_push_all(argv, "-pthread", is_shared_object(spec) ? "-fPIC" : "-fPIE", NULL);
    if (flags_find(&spec->flags, "noeh"))
        strv_push(argv, "-fno-exceptions");
    if (flags_find(&spec->flags, "ftemplate-depth"))
        strv_pushf(argv, "-ftemplate-depth=%s", flags_value(&spec->flags, "ftemplate-depth"));
    if (flags_find(&spec->flags, "w"))
        strv_push(argv, "-w");
}

static void add_search_path_and_macros(const struct build_spec *spec, struct strv *argv)
{
    char *own = installed_path("runtime/cpu/include");

    strv_push_all(argv, "-iquote", ".", "-isystem", own, NULL);
    for (size_t i = 0; i < spec->flags.count; i++) {
        const struct flag *flag = &spec->flags.items[i];
        bool is_folder = flag_is(flag, "I") || flag_is(flag, "isystem");
        struct strv items = STRV_INIT;

        if (is_folder || flag_is(flag, "D") || flag_is(flag, "U") || flag_is(flag, "include"))
            split_list(flag->value, ",", &items);
        for (size_t k = 0; k < items.count; k++) {
            if (is_folder && header_path_is_toolkits(items.items[k]))
                continue;
            strv_pushf(argv, "-%s", flag->name);
            strv_push(argv, items.items[k]);
        }
        strv_release(&items);
    }
    free(own);
}

static void add_dependency_options(const struct build_spec *spec, struct strv *argv)
{
    const char *file = flags_value(&spec->flags, "MF"), *target = flags_value(&spec->flags, "MT");

    if (!flags_find(&spec->flags, "MD") && !flags_find(&spec->flags, "MMD"))
        return;
    strv_push_all(argv, "-MMD", "-MT", target ? target : spec->output, "-MF", NULL);
    if (file)
        strv_push(argv, file);
    else
        strv_pushf(argv, "%.*s.d",
                   (int)(strlen(spec->output) - strlen(path_extension(spec->output))),
                   spec->output);
    if (flags_find(&spec->flags, "MP"))
        strv_push(argv, "-MP");
}

/* With DWARF 5, some versions of addr2line give the first file's lines to the wrong file. */
static void add_trace_options(struct strv *argv)
{
    strv_push(argv, "-gdwarf-4");
    runtime_library_trace_flags(argv);
}

/* As with nvcc, host code is optimised only on request. */
static void add_host_code_options(const struct build_spec *spec, const char *default_level,
                                  struct strv *argv)
{
    const char *level = flags_value(&spec->flags, "O");

    strv_pushf(argv, "-O%s", level ? level : default_level);
    add_trace_options(argv);
    if (flags_find(&spec->flags, "g"))
        strv_push(argv, "-g");
    add_compiler_options(spec, CPU_PASS_HOST, argv);
}

/* A GPU fuses a multiplication and an addition, and its results show it. */
static void add_arithmetic_options(const struct build_spec *spec, struct strv *argv)
{
    bool fuses = !text_equal(flags_value(&spec->flags, "fmad"), "false");

    strv_push_all(argv, "-fno-math-errno", fuses ? "-ffp-contract=fast" : "-ffp-contract=off",
                  NULL);
#if defined(__x86_64__)
    if (__builtin_cpu_supports("fma"))
        strv_push(argv, "-mfma");
#endif
}

void gcc_options_preprocess(const struct build_spec *spec, enum cpu_pass pass, struct strv *argv)
{
    char *header = installed_path("runtime/cpu/include/cuda_runtime.h");

    strv_push_all(argv, "-E", "-x", "c++", "-ftrack-macro-expansion=0", "-include", header,
                  "-DJC_CPU_DEVICE", NULL);
    nvcc_macros_cuda(spec, pass, argv);
    add_dialect(spec, LANGUAGE_CUDA, argv);
    add_search_path_and_macros(spec, argv);
    if (pass == CPU_PASS_HOST) {
        add_host_code_options(spec, "0", argv);
        add_dependency_options(spec, argv);
    } else {
        add_compiler_options(spec, pass, argv);
        strv_push_all(argv, "-O2", "-U_FORTIFY_SOURCE", NULL);
        if (spec->checks != CHECKS_OFF)
            strv_push(argv, "-DJC_CHECKED");
    }
    free(header);
}

/* Lanes reconverge in the order of their code's addresses, which must then follow the source. */
static void add_source_order(const struct build_spec *spec, struct strv *argv)
{
    strv_push_all(argv, "-fno-reorder-blocks", "-fno-thread-jumps", "-fno-tree-ch", NULL);
    if (spec->compiler->major < 12)
        strv_push_all(argv, "--param=max-jump-thread-duplication-stmts=0",
                      "--param=max-fsm-thread-path-insns=1", "-fno-tree-vrp", NULL);
}

/* The thread sanitizer's hooks are the runtime's own; its library is never linked. */
static void add_instrumentation(const struct build_spec *spec, struct strv *argv)
{
    strv_push_all(argv, "-fsanitize=thread", "--param=tsan-distinguish-volatile=1",
                  "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan", NULL);
    if (spec->checks == CHECKS_OFF)
        return;
    strv_push(argv, "-fsanitize=float-cast-overflow,shift-exponent,bounds");
    /* A structure that is passed to a call, or stored from one, is seen only once that is inlined.
     */
    strv_push_all(argv, "--param=max-inline-insns-auto=100", "--param=max-inline-insns-single=200",
                  NULL);
    /* A kernel is called for each thread, and a short one runs a third slower if it lies badly. */
    strv_push(argv, "-falign-functions=64");
    /* Only accesses that the source makes are checked, and each on its own line. */
    strv_push_all(argv, "-fno-tree-loop-im", "-fno-hoist-adjacent-loads", "-fno-tree-cselim",
                  "-fno-code-hoisting", "-fno-tree-sink", "-fno-tree-tail-merge",
                  "-fno-crossjumping", "-fno-ipa-icf", "-fno-ipa-sra", "-fno-builtin-memcpy",
                  "-fno-builtin-memmove", "-fno-builtin-memset", NULL);
}

static void add_tuning(struct strv *argv)
{
    /* Otherwise a sum that lives across a barrier stays in memory through the loop between. */
    strv_push_all(argv, "-fpeel-loops", "-fira-region=all", NULL);
#if defined(__x86_64__)
    /* An index that is computed ahead of a barrier only has to be loaded from the stack after it;
       and __shared__ memory is reached sooner from a register than through %fs. */
    strv_push_all(argv, "-fira-loop-pressure", "-mno-tls-direct-seg-refs", NULL);
#endif
}

/* For runtime/cpu/include/jc/relay.h, whose jumps stand for calls. */
static void add_relay_options(struct strv *argv)
{
#if defined(__x86_64__)
    /* The second would overlook that other threads write to memory during a jump. */
    strv_push_all(argv, "-mno-red-zone", "-fno-ipa-reference", NULL);
    /* A pragma of the program's may turn AVX-512 on. */
    for (int i = 0; i < 16; i++)
        strv_pushf(argv, "-ffixed-xmm%d", 16 + i);
    for (int i = 0; i < 8; i++)
        strv_pushf(argv, "-ffixed-k%d", i);
#else
    (void)argv;
#endif
}

static void add_device_code_options(const struct build_spec *spec,
                                    const struct cpu_rewrite *rewrite, struct strv *argv)
{
    add_compiler_options(spec, CPU_PASS_DEVICE, argv);
    add_trace_options(argv);
    add_arithmetic_options(spec, argv);
    add_relay_options(argv);
    /* Host functions are dropped unseen, and host variables are not mistaken for constants. */
    strv_push_all(argv, "-O2", "-fwhole-program", "-fno-ipa-reference-addressable", NULL);
    /* Mistakes that a GPU forgives must not become licence to drop code. Checking for the
       unreachable is the one way to make a function with a missing `return` simply return. */
    strv_push_all(argv, "-fno-strict-aliasing", "-fno-aggressive-loop-optimizations",
                  "-fno-delete-null-pointer-checks", "-fno-finite-loops", "-fsanitize=unreachable",
                  "-Wno-narrowing", NULL);
    strv_push_all(argv, "-fno-builtin-printf", "-fno-builtin-malloc", "-fno-builtin-free",
                  "-fno-allocation-dce", "-fcheck-new", "-fno-threadsafe-statics",
                  spec->checks == CHECKS_OFF ? "-fno-stack-protector" : "-fstack-protector-strong",
                  "-fstack-clash-protection", "-fstack-usage", NULL);
    if (spec->checks != CHECKS_OFF || rewrite->uses_volatile || rewrite->shows_convergence)
        add_source_order(spec, argv);
    if (spec->checks != CHECKS_OFF || rewrite->uses_volatile)
        add_instrumentation(spec, argv);
    else
        add_tuning(argv);
    if (flags_debug_device(&spec->flags))
        strv_push_all(argv, "-O0", "-g", "-ftoplevel-reorder", NULL);
}

void gcc_options_compile(const struct build_spec *spec, enum cpu_pass pass,
                         const struct cpu_rewrite *rewrite, struct strv *argv)
{
    strv_push_all(argv, "-S", "-x", "c++-cpp-output", NULL);
    add_dialect(spec, LANGUAGE_CUDA, argv);
    if (pass == CPU_PASS_DEVICE)
        add_device_code_options(spec, rewrite, argv);
    else
        add_host_code_options(spec, rewrite->runs_thrust_on_host ? "2" : "0", argv);
    /* The assembly must name each symbol where it is used, and keep each function in one piece. */
    strv_push_all(argv, "-fno-lto", "-fno-section-anchors", "-fno-reorder-blocks-and-partition",
                  "-Wno-attributes", "-Wno-unknown-pragmas", NULL);
}

void gcc_options_plain_source(const struct build_spec *spec, enum language language,
                              struct strv *argv)
{
    strv_push_all(argv, "-c", "-x", language == LANGUAGE_C ? "c" : "c++", NULL);
    nvcc_macros_plain(spec, argv);
    add_dialect(spec, language, argv);
    add_search_path_and_macros(spec, argv);
    add_host_code_options(spec, "0", argv);
    add_dependency_options(spec, argv);
}

void gcc_options_wrap_host_calls(struct strv *argv)
{
    /* For runtime/cpu/check: host_buffers.c, and host_io.c. */
    strv_push_all(argv, "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
                  "-Wl,--wrap=aligned_alloc,--wrap=posix_memalign", NULL);
    strv_push_all(argv, "-Wl,--wrap=fread,--wrap=fwrite,--wrap=read,--wrap=write",
                  "-Wl,--wrap=pread,--wrap=pwrite,--wrap=_ZNSi4readEPcl,--wrap=_ZNSo5writeEPKcl",
                  NULL);
}

/* The forms of new and delete, each for an object and for an array. */
#define NEWS(form) "_Znwm" form, "_Znam" form
#define DELETES(form) "_ZdlPv" form, "_ZdaPv" form

static const char *const heap_operators[] = {NEWS(""),
                                             NEWS("RKSt9nothrow_t"),
                                             NEWS("St11align_val_t"),
                                             NEWS("St11align_val_tRKSt9nothrow_t"),
                                             DELETES(""),
                                             DELETES("m"),
                                             DELETES("St11align_val_t"),
                                             DELETES("mSt11align_val_t")};

bool gcc_options_object_uses_new(const struct buf *object)
{
    for (size_t i = 0; i < COUNT_OF(heap_operators); i++)
        if (memmem(buf_text(object), object->length, heap_operators[i], strlen(heap_operators[i])))
            return true;
    return false;
}

void gcc_options_wrap_new(struct strv *argv)
{
    for (size_t i = 0; i < COUNT_OF(heap_operators); i++)
        strv_pushf(argv, "-Wl,--wrap=%s", heap_operators[i]);
}

void gcc_options_link(const struct build_spec *spec, struct strv *argv)
{
    struct strv folders = STRV_INIT, linker = STRV_INIT;

    /* Kernels may read constants that hold addresses, which are known by being read-only. */
    strv_push(argv, "-Wl,-z,relro");
    gcc_options_wrap_host_calls(argv);
    /* A library's workers outlive any call, so it must never be unloaded. */
    if (is_shared_object(spec))
        strv_push_all(argv, "-shared", "-Wl,-z,nodelete", NULL);
    add_compiler_options(spec, CPU_PASS_HOST, argv);
    values_of(spec, "L", ",", &folders);
    for (size_t i = 0; i < folders.count; i++)
        strv_push_all(argv, "-L", folders.items[i], NULL);
    values_of(spec, "Xlinker", ", ", &linker);
    for (size_t i = 0; i < linker.count; i++)
        strv_push_all(argv, "-Xlinker", linker.items[i], NULL);
    strv_release(&folders);
    strv_release(&linker);
}

static bool is_one_of(const char *name, const char *libraries)
{
    return name && text_among(name, strcspn(name, "._"), libraries) &&
           (!strchr(name, '_') || strstr(name, "_static"));
}

static const char *library_in_file(const struct flag *flag)
{
    return flag->kind == FLAG_INPUT ? text_after(path_name(flag->value), "lib") : NULL;
}

bool gcc_options_links(const struct build_spec *spec, const char *library)
{
    struct strv names = STRV_INIT;
    bool links = false;

    values_of(spec, "l", ",", &names);
    for (size_t i = 0; i < names.count; i++)
        links |= is_one_of(names.items[i], library);
    for (size_t i = 0; i < spec->flags.count; i++)
        links |= is_one_of(library_in_file(&spec->flags.items[i]), library);
    strv_release(&names);
    return links;
}

void gcc_options_linker_input(const struct flag *flag, struct strv *argv)
{
    struct strv names = STRV_INIT;

    if (flag->kind == FLAG_INPUT && !is_one_of(library_in_file(flag), TOOLKIT_LIBRARIES))
        strv_push(argv, flag->value);
    if (flag_is(flag, "l"))
        split_list(flag->value, ",", &names);
    for (size_t i = 0; i < names.count; i++)
        if (!is_one_of(names.items[i], TOOLKIT_LIBRARIES))
            strv_pushf(argv, "-l%s", names.items[i]);
    strv_release(&names);
}
