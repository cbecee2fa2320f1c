/* What tools say about themselves, from the cache where it can be. */
#include "cache/probe_cache.h"

#include "cache/file_facts.h"
#include "cache/store.h"

#include <math.h>
#include <stdlib.h>

static void describe(const struct questions *questions, struct buf *key)
{
    /* The program may be a script that passes the question on. */
    static const char *const variables[] = {
        "PATH",       "LD_LIBRARY_PATH",    "CUDA_HOME",
        "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

    buf_addf(key, "answers %s\n", questions->circumstances ? questions->circumstances : "");
    file_facts_describe(questions->tools[0].argv.items[0], key);
    for (size_t i = 0; i < questions->count; i++)
        strv_join(&questions->tools[i].argv, "\n", key);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        buf_addf(key, "\n%s", getenv(variables[i]) ? getenv(variables[i]) : "");
}

static void keep(const struct workspace *workspace, const struct questions *questions,
                 const struct buf *key, bool succeeded)
{
    json_t *outputs = json_array(), *facts = json_object();
    struct strv files = STRV_INIT;
    bool ok = succeeded && questions->are_lasting(questions->tools, &files);

    for (size_t i = 0; i < questions->count; i++)
        json_array_append_new(outputs, json_text(buf_text(&questions->tools[i].output)));
    for (size_t i = 0; i < files.count; i++)
        ok &= file_facts_add_stamp(facts, files.items[i], INFINITY);
    /* An empty entry still replaces answers that have stopped being true. */
    if (ok || questions->afresh)
        store_put(workspace->cache, key,
                  ok ? json_pack("{sOsO}", "outputs", outputs, "facts", facts) : json_object(),
                  &BUF_INIT);
    strv_release(&files);
    json_decref(facts);
    json_decref(outputs);
}

static bool recall(const struct workspace *workspace, const struct questions *questions,
                   const struct buf *key)
{
    struct buf unused = BUF_INIT;
    json_t *entry = questions->afresh ? NULL : store_get(workspace->cache, key, &unused);
    json_t *outputs = json_object_get(entry, "outputs");
    bool found = json_array_size(outputs) == questions->count;

    for (size_t i = 0; found && i < questions->count; i++)
        buf_adds(&questions->tools[i].output, json_string_value(json_array_get(outputs, i)));
    json_decref(entry);
    buf_release(&unused);
    return found;
}

enum tool_result probe_cache_ask(const struct workspace *workspace,
                                 const struct questions *questions)
{
    struct buf key = BUF_INIT;
    enum tool_result worst = TOOL_OK;

    describe(questions, &key);
    if (!recall(workspace, questions, &key)) {
        for (size_t i = 0; i < questions->count; i++)
            tool_start(workspace->loop, &questions->tools[i]);
        for (size_t i = 0; i < questions->count; i++) {
            enum tool_result result = tool_wait(&questions->tools[i]);

            worst = result > worst ? result : worst;
        }
        if (worst != TOOL_INTERRUPTED)
            keep(workspace, questions, &key, worst == TOOL_OK);
    }
    buf_release(&key);
    return worst;
}
