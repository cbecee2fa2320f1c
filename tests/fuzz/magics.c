/* Magics and shell lines, parsed and never run. */
#include "base/text.h"
#include "fuzz.h"
#include "notebook/state/comment_flags.h"
#include "notebook/state/options.h"
#include "source/cell/characters.h"
#include "source/cell/completeness.h"
#include "source/cell/plugin_install.h"
#include "source/cell/shell_script.h"
#include "source/cell/steps.h"
#include "source/cell/words.h"

static void check_quoting_keeps_words(const struct strv *words)
{
    struct strv again = STRV_INIT;
    struct buf line = BUF_INIT;
    struct error err;

    /* A shell takes // for a path, and only a magic's line takes it for a comment. */
    for (size_t i = 0; i < words->count; i++)
        if (text_starts(words->items[i], "//"))
            return;
    words_join(&line, words);
    assert(words_split(buf_text(&line), &again, &err) && again.count == words->count);
    for (size_t i = 0; i < words->count; i++)
        assert(text_equal(again.items[i], words->items[i]));
    strv_release(&again);
    buf_release(&line);
}

static void parse_options(const char *line, enum options_dialect dialect)
{
    struct options options = {0};
    struct strv words = STRV_INIT;
    struct error err;

    if (options_parse_line(&options, line, dialect, &err))
        flags_to_words(&options.flags, &words);
    check_quoting_keeps_words(&words);
    strv_release(&words);
    options_release(&options);
}

static void parse_arguments(const char *line)
{
    struct strv words = STRV_INIT;
    struct error err;

    if (words_split(line, &words, &err))
        check_quoting_keeps_words(&words);
    strv_release(&words);
    for (int dialect = OPTIONS_CU; dialect <= OPTIONS_CPP; dialect *= 2)
        parse_options(line, dialect);
    shell_script_endanger_cuda(line);
    free(plugin_install_remove(line));
}

static void read_comments(const char *code)
{
    struct flags flags = {0};
    struct strv notes = STRV_INIT;

    comment_flags_merge(code, &(struct flags){0}, &flags, &notes);
    flags_release(&flags);
    strv_release(&notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *raw = fuzz_text(data, size), *text = characters_unify_lines(raw);
    struct cursor cursor = {text, 1};

    completeness_of(raw);
    read_comments(text);
    free(shell_script_redirect_content(text, "CONTENT"));
    for (bool more = true; more;) {
        struct step step = steps_next(&cursor);

        more = step.kind != STEP_END && step.kind != STEP_CODE;
        if (more)
            parse_arguments(step.arguments);
        step_release(&step);
    }
    free(text);
    free(raw);
    return 0;
}
