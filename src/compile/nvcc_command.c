/* Turns a build spec into words for nvcc. */
#include "compile/nvcc_command.h"

#include "compile/include_trace.h"
#include "compile/runtime_library.h"
#include "toolchain/flag_environment.h"

void nvcc_command_begin(const struct machine *machine, const struct build_spec *spec,
                        struct tool *tool)
{
    struct strv host = STRV_INIT;

    strv_push(&tool->argv, machine->toolkit.nvcc);
    /* So that an interrupted nvcc leaves nothing behind. */
    strv_pushf(&tool->env, "TMPDIR=%s", spec->folder);
    flag_environment_hide(&tool->env);
    if (machine->nvcc_compiler && !flags_find(&spec->flags, "ccbin"))
        strv_pushf(&tool->argv, "-ccbin=%s", machine->nvcc_compiler);
    /* Not -I: a program named "vector" in the notebook's folder must not hide <vector>. */
    strv_push(&host, "-iquote.");

    runtime_library_trace_flags(&host);
    if (flags_find(&spec->flags, "g"))
        strv_push(&host, "-g2");
    for (size_t i = 0; i < host.count; i++)
        strv_pushf(&tool->argv, "-Xcompiler=%s", host.items[i]);
    strv_release(&host);
}

void nvcc_command_with_options(const struct machine *machine, const struct build_spec *spec,
                               struct tool *tool)
{
    nvcc_command_begin(machine, spec, tool);
    for (size_t i = 0; i < spec->flags.count; i++)
        if (spec->flags.items[i].kind != FLAG_INPUT)
            flags_to_words(&(struct flags){&spec->flags.items[i], 1}, &tool->argv);
}

bool nvcc_command_start_compiling(const struct workspace *workspace, const struct machine *machine,
                                  const struct build_spec *spec, struct tool *tool)
{
    bool any = false;
    struct flags flags = {0};

    for (size_t i = 0; i < spec->flags.count; i++) {
        struct flag *flag = &spec->flags.items[i];
        bool is_input = flag->kind == FLAG_INPUT;

        if (is_input && !build_is_cuda_source(&spec->flags, flag->value))
            continue;
        flags_extend(&flags, &(struct flags){flag, 1});
        any |= is_input;
    }
    if (any) {
        nvcc_command_begin(machine, spec, tool);
        flags_to_words(&flags, &tool->argv);
        include_trace_start(tool, spec->folder);
        strv_push_all(&tool->argv, "-c", "-odir", spec->folder, NULL);
        tool_start(workspace->loop, tool);
    }
    flags_release(&flags);
    return any;
}

void nvcc_command_add_line_info(const struct flags *given, struct flags *added)
{
    if (!flags_find(given, "G"))
        flags_add(added, "lineinfo", NULL);
}
