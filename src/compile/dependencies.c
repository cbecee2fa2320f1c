/* What a build's flags and environment amount to. */
#include "compile/dependencies.h"

#include "base/files.h"
#include "cache/file_facts.h"
#include "source/cell/cell_name.h"

#include <stdlib.h>
#include <string.h>

static const char UNDERSTOOD_OPTIONS[] =
    "D U I isystem include l L x std O Ofc g G lineinfo dopt m64 arch code gencode rdc ccbin "
    "ftemplate-backtrace-limit ftemplate-depth noeh expt-relaxed-constexpr extended-lambda "
    "expt-extended-lambda restrict maxrregcount use_fast_math ftz prec-div prec-sqrt fmad "
    "extra-device-vectorization default-stream res-usage w Werror Wreorder err-no no-err-no "
    "Wno-deprecated-declarations Wno-deprecated-gpu-targets diag-error diag-suppress diag-warn "
    "t no-compress allow-unsupported-compiler Xcompiler Xptxas "
    "device-entity-has-hidden-visibility";

static const char UNDERSTOOD_FOR_HOST[] =
    "-fopenmp -pthread -fPIC -fpic -ffast-math -funroll-loops -fno-strict-aliasing -fpermissive "
    "-pedantic -w -g -O -O0 -O1 -O2 -O3 -Os -Ofast -mavx -mavx2 -mfma -msse4.2 "
    "-falign-functions=16";
static const char UNDERSTOOD_FOR_PTXAS[] = "-v --verbose -O0 -O1 -O2 -O3 -dlcm=ca -dlcm=cg";

static const char *const include_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};
static const char *const other_variables[] = {
    "LIBRARY_PATH",    "LD_RUN_PATH",       "LD_LIBRARY_PATH", "COMPILER_PATH",
    "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH", "OMPI_CXX",        "MPICH_CXX"};
/* nvcc.profile adds to these, so what they hold already reaches the tools unseen. */
static const char *const profile_variables[] = {"INCLUDES",    "SYSTEM_INCLUDES",
                                                "LIBRARIES",   "CUDAFE_FLAGS",
                                                "PTXAS_FLAGS", "DEPENDENCIES_OUTPUT"};

void dependencies_option_values(const struct flags *flags, const char *name, struct strv *values)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flag_is(&flags->items[i], name))
            strv_split(values, flags->items[i].value, name[0] == 'X' ? ", " : ",");
}

/* -Wl, -Wa and -Wp pass on whatever follows their comma. */
static bool is_understood_by_host(const char *option)
{
    return text_is_among(option, UNDERSTOOD_FOR_HOST) || text_starts(option, "-iquote/") ||
           (text_starts(option, "-W") && strlen(option) > strlen("-Wl"));
}

static bool passes_on_only_understood(const struct flags *flags)
{
    struct strv host = STRV_INIT, ptxas = STRV_INIT;
    bool ok = true;

    dependencies_option_values(flags, "Xcompiler", &host);
    dependencies_option_values(flags, "Xptxas", &ptxas);
    for (size_t i = 0; i < host.count; i++)
        ok &= is_understood_by_host(host.items[i]) && !strchr(host.items[i], '\\');
    for (size_t i = 0; i < ptxas.count; i++)
        ok &= text_is_among(ptxas.items[i], UNDERSTOOD_FOR_PTXAS);
    strv_release(&ptxas);
    strv_release(&host);
    return ok;
}

bool dependencies_are_known(const struct flags *flags)
{
    bool ok = passes_on_only_understood(flags);

    for (size_t i = 0; i < COUNT_OF(profile_variables); i++)
        ok &= !getenv(profile_variables[i]);
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        ok &= flag->kind == FLAG_INPUT ||
              (flag->kind == FLAG_OPTION && text_is_among(flag->name, UNDERSTOOD_OPTIONS));
        /* nvcc's shell would expand it, and __TIME__ may hide in a macro. */
        ok &= !flag->value || (!strchr(flag->value, '$') && !strstr(flag->value, "__TIME") &&
                               !strstr(flag->value, "__DATE__"));
    }
    return ok;
}

static void describe_variables(const char *const *names, size_t count, struct buf *key)
{
    for (size_t i = 0; i < count; i++)
        if (getenv(names[i]))
            buf_addf(key, "%s=%s\n", names[i], getenv(names[i]));
}

static void describe_program(const char *name, struct buf *key)
{
    char *path = name ? path_find_program(name) : NULL;

    file_facts_describe(path ? path : name, key);
    free(path);
}

void dependencies_describe_tools(const struct machine *machine, const struct flags *flags,
                                 struct buf *key)
{
    struct strv tools = STRV_INIT;

    describe_variables(include_variables, COUNT_OF(include_variables), key);
    describe_variables(other_variables, COUNT_OF(other_variables), key);
    buf_addf(key, "%s\n%d\n", machine->compiler.version, machine->toolkit.version);
    strv_push_all(&tools, machine->compiler.path, "gcc", "g++", "as", "ld", "ld.gold", NULL);
    dependencies_option_values(flags, "ccbin", &tools);
    if (flags_find(flags, "ccbin"))
        folder_glob(flags_value(flags, "ccbin"), "{gcc,g++}", &tools);
    if (machine->toolkit.nvcc) {
        strv_push(&tools, machine->toolkit.nvcc);
        folder_glob(machine->toolkit.programs,
                    "{nvcc,nvcc.profile,cudafe++,ptxas,fatbinary,nvlink,../nvvm/bin/cicc}", &tools);
    }
    for (size_t i = 0; i < tools.count; i++)
        describe_program(tools.items[i], key);
    describe_program(machine->nvcc_compiler, key);
    strv_release(&tools);
}

static void add_path_variable(const char *name, struct strv *folders)
{
    if (getenv(name))
        strv_split(folders, getenv(name), ":");
}

void dependencies_include_folders(const struct flags *flags, struct strv *folders)
{
    struct strv host = STRV_INIT;

    strv_push(folders, ".");
    dependencies_option_values(flags, "I", folders);
    dependencies_option_values(flags, "isystem", folders);
    dependencies_option_values(flags, "Xcompiler", &host);
    for (size_t i = 0; i < host.count; i++)
        if (text_starts(host.items[i], "-iquote"))
            strv_push(folders, text_after(host.items[i], "-iquote"));
    for (size_t i = 0; i < COUNT_OF(include_variables); i++)
        add_path_variable(include_variables[i], folders);
    strv_release(&host);
}

void dependencies_library_folders(const struct flags *flags, struct strv *folders)
{
    dependencies_option_values(flags, "L", folders);
    add_path_variable("LIBRARY_PATH", folders);
}

bool dependencies_is_generated(const char *scratch, const char *path)
{
    const char *name = path_name(path);

    return path_below(path, scratch) &&
           (cell_name_find(name) == name || text_starts(name, "tmpxft_") ||
            (text_starts(name, "unit.") && text_ends(name, "-macros.h")) ||
            strstr(name, "_dlink."));
}
