/* The macros that nvcc 13.0 would define for a build. A test compares them with its dry run. */
#include "device/cpu/nvcc_macros.h"

#include "toolchain/arch.h"

static void add_arch_list(const struct build_spec *spec, struct strv *argv)
{
    struct strv names = STRV_INIT;
    struct buf option = BUF_INIT;
    int previous = 0;

    arch_list_virtual(&spec->flags, &names);
    buf_adds(&option, "-D__CUDA_ARCH_LIST__=");
    for (size_t i = 0; i < names.count; i++) {
        int number = arch_number(names.items[i]);

        if (number != previous)
            buf_addf(&option, "%s%d0", previous ? "," : "", number);
        previous = number;
    }
    strv_take(argv, buf_detach(&option));
    strv_release(&names);
}

/* Device code is read once, for the newest arch that the device could run. */
static void add_device_arch(const struct build_spec *spec, struct strv *argv)
{
    struct strv names = STRV_INIT;
    const char *name = "";

    arch_list_virtual(&spec->flags, &names);
    for (size_t i = 0; i < names.count; i++)
        if (arch_number(names.items[i]) <= spec->arch)
            name = names.items[i];

    int number = *name ? arch_number(name) : spec->arch;
    strv_pushf(argv, "-D__CUDA_ARCH__=%d0", number);
    if (text_ends(name, "a") || text_ends(name, "f"))
        strv_pushf(argv, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=%d0", number);
    if (text_ends(name, "a")) {
        strv_pushf(argv, "-D__CUDA_ARCH_SPECIFIC__=%d0", number);
        strv_pushf(argv, "-D__CUDA_ARCH_FEAT_SM%d_ALL", number);
    }
    strv_release(&names);
}

/* __CUDACC_DEVICE_ATOMIC_BUILTINS__ is left out: it promises functions that the device lacks. */
void nvcc_macros_plain(const struct build_spec *spec, struct strv *argv)
{
    strv_push_all(argv, "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0",
                  "-D__CUDACC_VER_BUILD__=0", "-D__CUDA_API_VER_MAJOR__=13",
                  "-D__CUDA_API_VER_MINOR__=0", "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1", NULL);
    add_arch_list(spec, argv);
    if (text_equal(flags_value(&spec->flags, "default-stream"), "per-thread"))
        strv_push(argv, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

void nvcc_macros_cuda(const struct build_spec *spec, enum cpu_pass pass, struct strv *argv)
{
    const struct flags *flags = &spec->flags;

    nvcc_macros_plain(spec, argv);
    strv_push(argv, "-D__CUDACC__");
    if (flags_find(flags, "extended-lambda") || flags_find(flags, "expt-extended-lambda"))
        strv_push(argv, "-D__CUDACC_EXTENDED_LAMBDA__");
    if (flags_find(flags, "expt-relaxed-constexpr"))
        strv_push(argv, "-D__CUDACC_RELAXED_CONSTEXPR__");
    if (text_equal(flags_value(flags, "rdc"), "true") || flags_find(flags, "dlto") ||
        flags_find(flags, "lto"))
        strv_push(argv, "-D__CUDACC_RDC__");
    if (flags_find(flags, "ewp"))
        strv_push(argv, "-D__CUDACC_EWP__");
    if (flags_debug_device(flags))
        strv_push(argv, "-D__CUDACC_DEBUG__");
    if (pass == CPU_PASS_DEVICE) {
        strv_push(argv, "-DCUDA_DOUBLE_MATH_FUNCTIONS");
        add_device_arch(spec, argv);
    }
}
