/*
 * The CPU device's back end. Each .cu file is preprocessed, rewritten and compiled in two passes,
 * whose assembly is joined; each step runs for all files and passes at once.
 */
#include "device/cpu/build.h"

#include "base/files.h"
#include "base/hash.h"
#include "compile/include_trace.h"
#include "device/cpu/assembly/join.h"
#include "device/cpu/dialect.h"
#include "device/cpu/header_path.h"
#include "device/cpu/libraries.h"
#include "device/cpu/link.h"
#include "device/cpu/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define OLDEST_GCC "11"

enum { LARGE_FRAME = 2048 };

/* Adds the unit's arguments for one step, or returns false if the step is not for it. */
typedef bool step_function(const struct build *build, const struct unit *unit, struct strv *argv);

static void add_unit(struct build *build, const struct flag *input, enum language language,
                     enum cpu_pass pass)
{
    struct unit *unit = APPEND(build->units, build->unit_count);

    *unit = (struct unit){input, language, .pass = pass};
    unit->stem = xasprintf("%s/%zu-%s%s", build->spec->folder, build->unit_count,
                           path_name(input->value), pass == CPU_PASS_DEVICE ? ".device" : "");
}

static void list_units(struct build *build)
{
    for (size_t i = 0; i < build->spec->flags.count; i++) {
        const struct flag *flag = &build->spec->flags.items[i];

        if (flag->kind != FLAG_INPUT)
            continue;

        enum language language = gcc_options_language(build->spec, flag->value);
        if (language == LANGUAGE_CUDA)
            add_unit(build, flag, language, CPU_PASS_DEVICE);
        if (language != LANGUAGE_LINKER_INPUT)
            add_unit(build, flag, language, CPU_PASS_HOST);
    }
}

static bool read_intermediate(const struct build *build, const struct unit *unit,
                              const char *extension, struct buf *out)
{
    char *path = xasprintf("%s%s", unit->stem, extension);
    bool ok = file_read(path, out);

    if (!ok)
        buf_addf(build->messages, "error: cannot read the compiler's output: %s\n",
                 strerror(errno));
    free(path);
    return ok;
}

static bool write_intermediate(const struct build *build, const struct unit *unit,
                               const char *extension, const struct buf *text)
{
    char *path = xasprintf("%s%s", unit->stem, extension);
    bool ok = file_write(path, buf_text(text), text->length);

    if (!ok)
        buf_addf(build->messages, "error: cannot write a temporary file: %s\n", strerror(errno));
    free(path);
    return ok;
}

static void add_files(const struct unit *unit, const char *input, const char *output,
                      struct strv *argv)
{
    if (input)
        strv_pushf(argv, "%s%s", unit->stem, input);
    else
        strv_push(argv, unit->input->value);
    strv_push(argv, "-o");
    strv_pushf(argv, "%s%s", unit->stem, output);
}

static void add_search_path(const struct build *build, struct strv *argv)
{
    header_path_add_cccl(build->cccl, argv);
    strv_extend(argv, &build->system_path);
}

static bool preprocess(const struct build *build, const struct unit *unit, struct strv *argv)
{
    if (unit->language != LANGUAGE_CUDA)
        return false;
    gcc_options_preprocess(build->spec, unit->pass, argv);
    add_search_path(build, argv);
    add_files(unit, NULL, ".ii", argv);
    return true;
}

/* As a live cell that only launches: it has nothing for the device pass but what every module has.
 */
static bool is_host_only(const struct build *build, const struct unit *unit)
{
    return build->spec->product == BUILD_LIVE_MODULE && unit->pass == CPU_PASS_HOST &&
           !unit->rewrite.has_device_code && !unit->rewrite.variable_count &&
           !unit->rewrite.uses_thrust;
}

static bool compile(const struct build *build, const struct unit *unit, struct strv *argv)
{
    struct buf shorter = BUF_INIT;

    if (unit->language == LANGUAGE_CUDA) {
        gcc_options_compile(build->spec, unit->pass, &unit->rewrite, argv);
        if (build->is_lenient || unit->rewrite.uses_cccl)
            strv_push(argv, "-fpermissive");
        if (is_host_only(build, unit) &&
            precompiled_use(build->precompiled, buf_text(&unit->rewrite.text), argv, &shorter))
            write_intermediate(build, unit, ".ii", &shorter);
        add_files(unit, ".ii", ".s", argv);
        buf_release(&shorter);
    } else {
        gcc_options_plain_source(build->spec, unit->language, argv);
        add_search_path(build, argv);
        add_files(unit, NULL, ".o", argv);
    }
    return true;
}

static bool assemble(const struct build *build, const struct unit *unit, struct strv *argv)
{
    (void)build;
    strv_push(argv, "-c");
    add_files(unit, ".s", ".o", argv);
    return unit->language == LANGUAGE_CUDA;
}

/* The device pass sees all of a file, so once it has failed the host pass has nothing to add. */
static void report_step(const struct build *build, const struct tool *tools,
                        const struct unit **units, size_t count)
{
    const struct flag *failed = NULL;

    for (size_t i = 0; i < count; i++) {
        const char *output = buf_text(&tools[i].output);

        if (units[i]->input != failed)
            messages_from_compiler(output, units[i]->rewrite.text.data, build->messages);
        if (strstr(output, "error: "))
            failed = units[i]->input;
    }
}

static enum tool_result run_step(const struct build *build, step_function *step)
{
    struct tool *tools = xcalloc(build->unit_count + 1, sizeof *tools);
    const struct unit **units = xcalloc(build->unit_count + 1, sizeof(struct unit *));
    size_t count = 0;

    for (size_t i = 0; i < build->unit_count; i++) {
        strv_push(&tools[count].argv, build->spec->compiler->path);
        if (step(build, &build->units[i], &tools[count].argv)) {
            header_path_clean_environment(&tools[count].env);
            include_trace_start(&tools[count], build->spec->folder);
            units[count++] = &build->units[i];
        } else {
            strv_release(&tools[count].argv);
        }
    }

    enum tool_result result = tool_run_all(build->workspace->loop, tools, count);
    if (!gcc_options_user_gave(build->spec, "-fpermissive"))
        for (size_t i = 0; i < count; i++)
            if (!dialect_judge(&tools[i].output) && result == TOOL_OK)
                result = TOOL_FAILED;
    if (result != TOOL_INTERRUPTED)
        report_step(build, tools, units, count);
    for (size_t i = 0; i < count; i++)
        tool_release(&tools[i]);
    free(units);
    free(tools);
    return result;
}

static bool rewrite(const struct build *build, struct unit *unit)
{
    struct buf source = BUF_INIT;
    bool ok = read_intermediate(build, unit, ".ii", &source) &&
              cpu_rewrite(buf_text(&source), source.length, unit->pass, &unit->rewrite,
                          build->messages) &&
              write_intermediate(build, unit, ".ii", &unit->rewrite.text);

    buf_release(&source);
    return ok;
}

static bool rewrite_passes(const struct build *build, struct unit *device, struct unit *host)
{
    if (build->spec->product != BUILD_LIVE_MODULE)
        return rewrite(build, device) && rewrite(build, host);
    if (!rewrite(build, host))
        return false;
    if (!is_host_only(build, host))
        return rewrite(build, device);
    buf_adds(&device->rewrite.text,
             "static __thread char base __asm__(\"jc_shared_base\") __attribute__((used));\n"
             "static char *address() __asm__(\"jc_shared_address\") __attribute__((used));\n"
             "static char *address() { return &base; }\n");
    return write_intermediate(build, device, ".ii", &device->rewrite.text);
}

/* Each line of the compiler's list is "FUNCTION <tab> BYTES <tab> KIND". */
static size_t large_frame_bytes(const struct unit *device)
{
    char *path = xasprintf("%s.su", device->stem);
    struct buf list = BUF_INIT;
    size_t total = 0;

    file_read(path, &list);
    for (const char *tab = buf_text(&list); (tab = strchr(tab, '\t')); tab++) {
        size_t bytes = strtoul(tab + 1, NULL, 10);

        total += bytes >= LARGE_FRAME ? bytes : 0;
    }
    buf_release(&list);
    free(path);
    return total;
}

static bool read_assembly(const struct build *build, const struct unit *unit,
                          struct assembly *assembly)
{
    struct buf text = BUF_INIT;
    bool ok = read_intermediate(build, unit, ".s", &text);

    assembly_read(assembly, buf_detach(&text));
    return ok;
}

/* The same source may be built into several objects of one program, with different macros. */
static struct hash tag_of(const struct build *build, const struct unit *device)
{
    struct hash text = hash_of(buf_text(&device->rewrite.text), device->rewrite.text.length);
    char *key = xasprintf("%s %s %s", text.hex, path_name(device->stem),
                          build->spec->product == BUILD_OBJECT ? build->spec->output : "");
    struct hash tag = hash_of(key, strlen(key));

    tag.hex[16] = '\0';
    free(key);
    return tag;
}

static bool join(const struct build *build, const struct unit *device, const struct unit *host)
{
    struct assembly host_assembly = {0}, device_assembly = {0};
    struct module module = {0};
    struct buf host_text = BUF_INIT, device_text = BUF_INIT;
    bool ok = read_assembly(build, device, &device_assembly) &&
              read_assembly(build, host, &host_assembly) &&
              module_read(&module, &device_assembly, &device->rewrite, build->messages);

    if (ok) {
        struct hash tag = tag_of(build, device);
        struct join parts = {
            .host = &host_assembly,
            .device = &device_assembly,
            .module = &module,
            .tag = tag.hex,
            .product = build->spec->product,
            .arch = build->spec->arch,
            .checks = build->spec->checks,
            .frame_bytes = large_frame_bytes(device),
            .share_variables = host->rewrite.runs_thrust_on_host,
            .host_may_poll = host->rewrite.host_may_poll,
            .is_for_debugger = flags_debug_device(&build->spec->flags),
            .is_alone = build->spec->product == BUILD_LIVE_MODULE && build->unit_count == 2,
        };

        join_passes(&parts, &host_text, &device_text);
        ok = write_intermediate(build, host, ".s", &host_text) &&
             write_intermediate(build, device, ".s", &device_text);
    }
    buf_release(&host_text);
    buf_release(&device_text);
    module_release(&module);
    assembly_release(&host_assembly);
    assembly_release(&device_assembly);
    return ok;
}

static enum tool_result compile_units(const struct build *build)
{
    enum tool_result result = run_step(build, preprocess);

    for (size_t i = 0; result == TOOL_OK && i < build->unit_count; i++)
        if (build->units[i].pass == CPU_PASS_DEVICE &&
            !rewrite_passes(build, &build->units[i], &build->units[i + 1]))
            result = TOOL_FAILED;
    if (result == TOOL_OK)
        result = run_step(build, compile);
    for (size_t i = 0; result == TOOL_OK && i < build->unit_count; i++)
        if (build->units[i].pass == CPU_PASS_DEVICE &&
            !join(build, &build->units[i], &build->units[i + 1]))
            result = TOOL_FAILED;
    return result == TOOL_OK ? run_step(build, assemble) : result;
}

static enum tool_result try_build(struct build *build, bool *uses_thrust)
{
    list_units(build);

    enum tool_result result = compile_units(build);
    if (result == TOOL_OK)
        result = cpu_link(build);
    for (size_t i = 0; i < build->unit_count; i++) {
        *uses_thrust |= build->units[i].rewrite.uses_thrust;
        free(build->units[i].stem);
        cpu_rewrite_release(&build->units[i].rewrite);
    }
    free(build->units);
    build->units = NULL;
    build->unit_count = 0;
    return result;
}

static enum tool_result try_each_way(struct build *build)
{
    struct buf *messages = build->messages, of_old_thrust = BUF_INIT;
    bool uses_thrust = false;
    enum tool_result result = try_build(build, &uses_thrust);

    if (result == TOOL_FAILED && dialect_may_forgive(buf_text(messages))) {
        build->is_lenient = true;
        buf_truncate(messages, 0);
        result = try_build(build, &uses_thrust);
    }
    /* CCCL 3 has dropped C++14 and some of Thrust's names, which older programs use. */
    if (result == TOOL_FAILED && build->cccl && header_path_has_old_thrust() &&
        (uses_thrust || strstr(buf_text(messages), "thrust"))) {
        build->messages = &of_old_thrust;
        build->cccl = NULL;
        result = try_build(build, &uses_thrust);
        build->messages = messages;
        if (result == TOOL_OK) {
            buf_truncate(messages, 0);
            buf_adds(messages, buf_text(&of_old_thrust));
        }
    }
    buf_release(&of_old_thrust);
    return result;
}

const char *cpu_build_why_not_compiler(const struct host_compiler *compiler)
{
    bool suits = compiler->path && !strstr(compiler->version, "clang") &&
                 compiler->major >= strtol(OLDEST_GCC, NULL, 10);

    return suits ? NULL : "it needs g++ " OLDEST_GCC " or newer";
}

enum tool_result cpu_build(const struct workspace *workspace, const struct build_spec *given,
                           struct precompiled *precompiled, struct buf *messages)
{
    struct build_spec spec = *given;
    struct build build = {workspace, &spec, given->compiler, .messages = messages,
                          .precompiled = precompiled};

    if (given->named_compiler)
        spec.compiler = given->named_compiler;
    if (cpu_build_why_not_compiler(build.plain_compiler))
        build.plain_compiler = spec.compiler;
    if (cpu_build_why_not_compiler(spec.compiler)) {
        buf_addf(messages,
                 "error: the CPU device needs g++ " OLDEST_GCC
                 " or newer, which %s is not; name one in CXX\n",
                 spec.compiler->path);
        return TOOL_FAILED;
    }

    char *cccl = libraries_find(LIBRARY_CCCL);
    build.cccl = cccl;

    enum tool_result result = header_path_replace_system(&spec, &build.system_path, messages)
                                  ? try_each_way(&build)
                                  : TOOL_FAILED;
    strv_release(&build.system_path);
    free(cccl);
    return result;
}
