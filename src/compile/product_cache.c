/* The key has what is known before a build; the entry's facts have what the build went on to read.
 */
#include "compile/product_cache.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/installed.h"
#include "cache/file_facts.h"
#include "cache/reuse.h"
#include "cache/store.h"
#include "compile/dependencies.h"
#include "compile/include_trace.h"
#include "compile/runtime_library.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stands for the scratch folder, which is another in each process. */
static const char SCRATCH[] = "\x01";

static bool describe_input(const struct product *product, const char *path, struct buf *key)
{
    struct buf text = BUF_INIT;
    bool is_source = !build_is_linker_input(path);
    bool ok =
        !is_source || (file_read(path, &text) && !include_trace_text_is_unsteady(buf_text(&text)));

    buf_addf(key, "input %s %s\n",
             dependencies_is_generated(product->workspace->scratch, path) ? path_name(path) : path,
             hash_of(buf_text(&text), text.length).hex);
    buf_release(&text);
    return ok;
}

static void describe_spec(const struct build_spec *spec, struct buf *key)
{
    char *support = installed_path("");

    buf_addf(key, "%s %s %s\n", PACKAGE_VERSION, runtime_library_version(), support);
    file_facts_describe(installed_program(), key);
    buf_addf(key, "%d %d %d %s %d %d\n", spec->product, spec->arch, spec->checks,
             spec->check_tool ? spec->check_tool : "", spec->announce_input, spec->may_be_loadable);
    free(support);
}

void product_cache_begin(struct product *product, const struct workspace *workspace,
                         const struct machine *machine, const struct build_spec *spec,
                         const char *device_key)
{
    bool ok = !reuse_is_off() && dependencies_are_known(&spec->flags);
    struct buf *key = &product->key;

    *product = (struct product){workspace, machine, spec, .start = file_facts_now()};
    buf_addf(key, "%s\n", device_key);
    describe_spec(spec, key);
    dependencies_describe_tools(machine, &spec->flags, key);
    /* Two objects of one source may meet in a program, so their private names differ. */
    if (spec->product == BUILD_OBJECT && !path_below(spec->output, workspace->scratch))
        buf_addf(key, "output %s\n", spec->output);
    for (size_t i = 0; ok && i < spec->flags.count; i++) {
        const struct flag *flag = &spec->flags.items[i];

        if (flag->kind == FLAG_INPUT)
            ok = describe_input(product, flag->value, key);
        else
            buf_addf(key, "-%s %s\n", flag->name, flag->value ? flag->value : "");
    }
    buf_replace(key, workspace->scratch, SCRATCH);
    if (!ok)
        buf_release(key);
}

/* As a linker does: a new file, which leaves a running copy of the old one alone. */
static bool write_output(const struct build_spec *spec, const struct buf *contents)
{
    unlink(spec->output);

    int file = open(spec->output, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    spec->product == BUILD_OBJECT ? 0666 : 0777);
    bool ok = file >= 0 && file_write_all(file, buf_text(contents), contents->length);

    return file >= 0 && close(file) == 0 && ok;
}

bool product_cache_recall(const struct product *product, struct build_result *result)
{
    struct buf contents = BUF_INIT;
    json_t *entry = product->key.length && build_output_is_file(product->spec)
                        ? store_get(product->workspace->cache, &product->key, &contents)
                        : NULL;
    bool failed = json_get_bool(entry, "failed", false);
    bool found = entry && (failed || write_output(product->spec, &contents));

    if (found) {
        result->status = failed ? TOOL_FAILED : TOOL_OK;
        result->is_loadable = json_get_bool(entry, "loadable", false);
        buf_adds(&result->messages, json_get_text(entry, "messages", ""));
        buf_replace(&result->messages, SCRATCH, product->workspace->scratch);
    }
    json_decref(entry);
    buf_release(&contents);
    return found;
}

/* A thin archive or a linker script is only a list of other files. */
static bool add_linked_file(json_t *facts, const char *path, double start)
{
    char magic[8] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_list = file >= 0 && read(file, magic, sizeof magic - 1) > 0 &&
                   !text_starts(magic, "\177ELF") && !text_equal(magic, "!<arch>");

    file_close(&file);
    return !is_list && file_facts_add_contents(facts, path, start);
}

static bool add_libraries(const struct product *product, json_t *facts)
{
    const struct machine *machine = product->machine;
    struct strv names = STRV_INIT, folders = STRV_INIT;
    bool ok = true;

    dependencies_option_values(&product->spec->flags, "l", &names);
    strv_push_all(&names, "cudart_static", "cudadevrt", "stdc++", "m", "c", NULL);
    dependencies_library_folders(&product->spec->flags, &folders);

    size_t own_count = folders.count;
    strv_extend(&folders, &machine->toolkit.library_folders);
    strv_extend(&folders, &machine->compiler.library_folders);
    for (size_t i = 0; i < folders.count; i++) {
        bool is_own =
            i < own_count && !strv_contains(&machine->toolkit.library_folders, folders.items[i]);

        for (size_t k = 0; k < 2 * names.count; k++) {
            const char *name = names.items[k / 2];
            char *path = *name == ':'
                             ? path_join(folders.items[i], name + 1)
                             : xasprintf("%s/lib%s.%s", folders.items[i], name, k % 2 ? "a" : "so");

            ok &= is_own ? add_linked_file(facts, path, product->start)
                         : file_facts_add_stamp(facts, path, product->start);
            free(path);
        }
    }
    strv_release(&folders);
    strv_release(&names);
    return ok;
}

static json_t *facts_of(const struct product *product)
{
    const struct flags *flags = &product->spec->flags;
    struct set files = {0};

    include_trace_collect(product->spec->folder, &files);
    /* Without a list, the compiler is not one that makes them, or there was nothing to compile. */
    for (size_t i = 0; set_next(&files, NULL) && i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT && !build_is_linker_input(flags->items[i].value))
            set_add(&files, flags->items[i].value);

    json_t *facts =
        include_trace_facts(product->workspace, product->machine, flags, &files, product->start);
    bool ok = facts && (product->spec->product == BUILD_OBJECT || add_libraries(product, facts));

    for (size_t i = 0; ok && i < flags->count; i++)
        if (flags->items[i].kind == FLAG_INPUT && build_is_linker_input(flags->items[i].value))
            ok = add_linked_file(facts, flags->items[i].value, product->start);
    set_release(&files);
    if (!ok)
        json_decref(facts);
    return ok ? facts : NULL;
}

void product_cache_keep(const struct product *product, const struct build_result *result)
{
    bool failed = result->status != TOOL_OK;
    json_t *facts = product->key.length ? facts_of(product) : NULL;
    struct buf contents = BUF_INIT, messages = BUF_INIT;

    buf_adds(&messages, buf_text(&result->messages));
    buf_replace(&messages, product->workspace->scratch, SCRATCH);
    if (facts && (failed || (build_output_is_file(product->spec) &&
                             file_read(product->spec->output, &contents))))
        store_put(product->workspace->cache, &product->key,
                  json_pack("{sOsbsbso}", "facts", facts, "failed", failed, "loadable",
                            result->is_loadable, "messages", json_text(buf_text(&messages))),
                  &contents);
    json_decref(facts);
    buf_release(&messages);
    buf_release(&contents);
}

void product_cache_end(struct product *product)
{
    buf_release(&product->key);
}
