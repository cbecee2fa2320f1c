/* Links runtime/live with the common runtime and a device's. */
#include "compile/live_program.h"

/* These end a cell, and not the process. */
#define WRAPPED_EXITS "-Wl,--wrap=exit,--wrap=_exit"

void live_program_add_module_flags(const struct build_spec *spec, struct strv *link)
{
    strv_push_all(link, WRAPPED_EXITS, "-Wl,--wrap=_Exit,--wrap=quick_exit",
                  "-Wl,--wrap=_ZNSt8ios_base15sync_with_stdioEb", "-Wl,-Bsymbolic-functions", NULL);
    if (spec->announce_input)
        strv_push(link, "-Wl,--wrap=read");
}

enum tool_result live_program_link(const struct workspace *workspace, const struct build_spec *spec,
                                   const struct strv *device_parts, const char *output,
                                   struct buf *messages)
{
    struct build_spec program = *spec;
    struct tool linker = {0};

    program.product = BUILD_PROGRAM;
    /* Position-independent, so that its heap lies where a pointer cannot be taken for two ints. */
    strv_push_all(&linker.argv, spec->compiler->path, "-o", output, "-pie", "-rdynamic",
                  WRAPPED_EXITS, NULL);

    enum tool_result result = runtime_library_add(
        workspace, spec, &(struct runtime_recipe){.part = RUNTIME_LIVE}, &linker.argv, messages);
    if (result == TOOL_OK)
        result = runtime_library_common(workspace, &program, false, &linker.argv, messages);
    strv_extend(&linker.argv, device_parts);
    strv_push_all(&linker.argv, "-lstdc++", "-lm", "-ldl", NULL);
    if (result == TOOL_OK && (result = tool_run(workspace->loop, &linker)) == TOOL_FAILED)
        buf_addf(messages, "error: the live process did not link:\n%s", buf_text(&linker.output));
    tool_release(&linker);
    return result;
}
