/* Links a build's objects with the parts of the CPU device's runtime that they need. */
#include "device/cpu/link.h"

#include "base/files.h"
#include "compile/live_program.h"
#include "compile/runtime_library.h"
#include "device/cpu/fft_engine.h"
#include "device/cpu/messages.h"
#include "toolchain/linker.h"

#include <stdlib.h>

static enum tool_result add_device_runtime(const struct workspace *workspace,
                                           const struct build_spec *spec, int gcc_major,
                                           struct strv *argv, struct buf *messages)
{
    struct strv flags = STRV_INIT;

    /* Thread-local state is reached faster from a program than from a library. */
    if (spec->product != BUILD_SHARED_LIBRARY)
        strv_push_all(&flags, "-fPIE", "-ftls-model=local-exec", NULL);
    strv_push_all(&flags, "-fno-semantic-interposition", "-ffp-contract=off", NULL);
    /* In a file with an optimize attribute, newer compilers then drop other frame pointers too. */
    if (gcc_major < 13)
        strv_push(&flags, "-momit-leaf-frame-pointer");

    enum tool_result result = runtime_library_add(
        workspace, spec, &(struct runtime_recipe){RUNTIME_CPU_DEVICE, .flags = &flags}, argv,
        messages);
    strv_release(&flags);
    return result;
}

static bool uses_new(const struct build *build)
{
    bool uses = false;

    for (size_t i = 0; i < build->unit_count && !uses; i++) {
        char *path = xasprintf("%s.o", build->units[i].stem);
        struct buf object = BUF_INIT;

        uses = file_read(path, &object) && gcc_options_object_uses_new(&object);
        buf_release(&object);
        free(path);
    }
    return uses;
}

static const struct runtime_recipe operators = {.part = RUNTIME_CPU_OPERATORS};
static const struct runtime_recipe sobol_table = {.part = RUNTIME_CPU_SOBOL};

/* A live module finds all but the FFT library and Sobol's table in the live program. */
static enum tool_result add_runtime(const struct build *build, struct strv *argv)
{
    struct build_spec plain = *build->spec;
    bool wraps_new = uses_new(build);

    plain.compiler = build->plain_compiler;
    if (wraps_new)
        gcc_options_wrap_new(argv);

    enum tool_result result = fft_engine_add(build->workspace, &plain, argv, build->messages);
    if (result == TOOL_OK && gcc_options_links(&plain, "curand"))
        result = runtime_library_add(build->workspace, &plain, &sobol_table, argv, build->messages);
    if (result != TOOL_OK || plain.product == BUILD_LIVE_MODULE)
        return result;
    result = add_device_runtime(build->workspace, &plain, build->spec->compiler->major, argv,
                                build->messages);
    if (result == TOOL_OK && wraps_new)
        result = runtime_library_add(build->workspace, &plain, &operators, argv, build->messages);
    return result == TOOL_OK
               ? runtime_library_common(build->workspace, &plain, false, argv, build->messages)
               : result;
}

enum tool_result cpu_link_live_program(const struct workspace *workspace,
                                       const struct build_spec *spec, const char *output,
                                       struct buf *messages)
{
    struct strv parts = STRV_INIT;
    enum tool_result result =
        add_device_runtime(workspace, spec, spec->compiler->major, &parts, messages);

    if (result == TOOL_OK)
        result = runtime_library_add(
            workspace, spec, &(struct runtime_recipe){.part = RUNTIME_LIVE_CPU}, &parts, messages);
    if (result == TOOL_OK)
        result = runtime_library_add(workspace, spec, &operators, &parts, messages);
    gcc_options_wrap_host_calls(&parts);
    gcc_options_wrap_new(&parts);
    if (result == TOOL_OK)
        result = live_program_link(workspace, spec, &parts, output, messages);
    strv_release(&parts);
    return result;
}

static void add_link_inputs(const struct build *build, struct strv *argv)
{
    size_t next_unit = 0;

    for (size_t i = 0; i < build->spec->flags.count; i++) {
        const struct flag *flag = &build->spec->flags.items[i];
        size_t first_unit = next_unit;

        while (next_unit < build->unit_count && build->units[next_unit].input == flag)
            strv_pushf(argv, "%s.o", build->units[next_unit++].stem);
        if (next_unit == first_unit && flag->kind == FLAG_INPUT)
            gcc_options_linker_input(flag, argv);
    }
    /* nvcc puts the libraries last, wherever they were named. */
    for (size_t i = 0; build->spec->product != BUILD_OBJECT && i < build->spec->flags.count; i++)
        if (flag_is(&build->spec->flags.items[i], "l"))
            gcc_options_linker_input(&build->spec->flags.items[i], argv);
}

enum tool_result cpu_link(const struct build *build)
{
    const struct build_spec *spec = build->spec;
    struct tool linker = {0};
    enum tool_result result = TOOL_OK;
    const struct host_compiler *driver =
        spec->product == BUILD_OBJECT ? build->plain_compiler : spec->compiler;

    strv_push_all(&linker.argv, driver->path, "-o", spec->output, NULL);
    if (spec->product == BUILD_OBJECT) {
        strv_push_all(&linker.argv, "-r", "-nostdlib", NULL);
        add_link_inputs(build, &linker.argv);
    } else {
        gcc_options_link(spec, &linker.argv);
        linker_choose(build->workspace, &linker);
        if (spec->product == BUILD_LIVE_MODULE)
            live_program_add_module_flags(spec, &linker.argv);
        result = add_runtime(build, &linker.argv);
        add_link_inputs(build, &linker.argv);
        /* -ccbin may name a C compiler. */
        if (spec->named_compiler)
            strv_push(&linker.argv, "-lstdc++");
        strv_push_all(&linker.argv, "-lm", "-ldl", NULL);
    }
    if (result == TOOL_OK)
        result = tool_run(build->workspace->loop, &linker);
    if (result != TOOL_INTERRUPTED)
        messages_from_linker(buf_text(&linker.output), spec->folder, build->messages);
    tool_release(&linker);
    return result;
}
