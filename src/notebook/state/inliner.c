/* Writes the user's headers into the text that includes them. */
#include "notebook/state/inliner.h"

#include "base/files.h"
#include "base/hash.h"
#include "compile/samples.h"
#include "compile/source_scan.h"
#include "source/cell/cell_name.h"
#include "source/compose/compose.h"
#include "source/compose/libraries.h"
#include "source/cxx/directives.h"
#include "source/cxx/includes.h"

#include <stdlib.h>

enum { MOST_BYTES = 32 << 20, TAG_SIZE = 13 };

bool inliner_is_full(const struct inliner *inliner)
{
    return inliner->bytes > MOST_BYTES;
}

static bool is_dropped(const struct token *directive)
{
    char *text = token_text(directive);
    bool is_ours =
        text_starts(text, "#line ") && (cell_name_find(text) || strstr(text, COMPOSE_OUR_FILE));

    free(text);
    return is_ours || directives_match(directive, "pragma", "once", NULL);
}

/* notebook.h stays outside, and the build command names its folder. */
static char *find_header(const struct inliner *inliner, const char *name, bool quoted,
                         const char *folder)
{
    char *path = quoted ? source_scan_find_header(inliner->flags, folder, name)
                        : source_scan_find_angled(inliner->flags, name);

    return path ? path : samples_find_header(inliner->flags, name);
}

/* Where the file goes, the header does not. So the question is answered here. */
static void add_directive(const struct inliner *inliner, const struct token *directive,
                          const char *folder, struct buf *out)
{
    struct tokens words = tokens_of_directive(directive);
    const char *copied = directive->text;

    for (const struct token *word = words.items; word + 3 < words.items + words.count; word++) {
        const char *start = word[2].text + 1, *limit = directive->text + directive->length;
        const char *close = memchr(start, ')', (size_t)(limit - start));
        char *name = xstrndup(start, strcspn(start, "\">\n"));
        char *path = token_is(word, "__has_include")
                         ? find_header(inliner, name, *word[2].text == '"', folder)
                         : NULL;

        if (close && word->text >= copied && (path || token_is(word, "__has_include_next"))) {
            buf_addf(out, "%.*s%d", (int)(word->text - copied), copied, path != NULL);
            copied = close + 1;
        }
        free(path);
        free(name);
    }
    buf_add(out, copied, (size_t)(directive->text + directive->length - copied));
    tokens_release(&words);
}

/* guarded = "#ifndef" name "#define" name ... "#endif" */
static bool has_guard(const struct syntax *syntax)
{
    struct tokens test = tokens_of_directive(syntax_at(syntax, 0));
    char *name = test.count == 2 ? token_text(&test.items[1]) : NULL;
    bool has = name && token_is(test.items, "ifndef") &&
               directives_match(syntax_at(syntax, 1), "define", name, NULL) &&
               directives_end_of_branch(syntax, 0) == syntax->tokens.count - 1;

    free(name);
    tokens_release(&test);
    return has;
}

static void add_tokens(struct inliner *inliner, const struct syntax *syntax, const char *text,
                       const char *folder, struct buf *out)
{
    for (const struct token *token = syntax->tokens.items; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_DIRECTIVE)
            continue;

        bool quoted;
        char *name = includes_target(token, &quoted);
        char *header = name ? find_header(inliner, name, quoted, folder) : NULL;

        inliner->conditions +=
            directives_open_conditional(token) - directives_match(token, "endif", NULL, NULL);
        buf_add(out, text, (size_t)(token->text - text));
        text = token->text + token->length;
        if (name && quoted && !header && !libraries_know_header(name))
            strv_push_unique(&inliner->missing, name);
        if (header)
            inliner_add_file(inliner, header, out);
        if (header || is_dropped(token))
            text += *text == '\n';
        else if (directives_match(token, "if elif", NULL, NULL))
            add_directive(inliner, token, folder, out);
        else
            buf_add(out, token->text, token->length);
        free(header);
        free(name);
    }
    buf_adds(out, text);
}

void inliner_add_text(struct inliner *inliner, const char *text, const char *folder,
                      struct buf *out)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));

    add_tokens(inliner, &syntax, text, folder, out);
    syntax_release(&syntax);
}

static bool says_once(const struct syntax *syntax)
{
    for (size_t at = 0; at < syntax->tokens.count; at++)
        if (directives_match(syntax_at(syntax, at), "pragma", "once", NULL))
            return true;
    return false;
}

static void add_contents(struct inliner *inliner, const char *path, const char *text,
                         struct buf *out)
{
    struct syntax syntax = syntax_of(tokens_read(text, strlen(text)));
    bool is_guarded = syntax_at(&syntax, 0)->kind == TOKEN_DIRECTIVE && has_guard(&syntax),
         is_once = says_once(&syntax);
    struct hash name = hash_of(path, strlen(path));
    const char *tag = name.hex + sizeof name.hex - TAG_SIZE;
    char *folder = path_parent(path);

    /* Under an #if, it is not known here which include of it will be the first. */
    bool needs_guard = is_once && (inliner->conditions || strstr(buf_text(out), tag));
    if ((is_guarded || is_once) && !inliner->conditions)
        set_add(&inliner->settled, path);
    buf_addf(out, "// %s\n", path_name(path));
    if (needs_guard)
        buf_addf(out, "#ifndef ONCE_%s\n#define ONCE_%s\n", tag, tag);
    inliner->conditions -= is_guarded;
    add_tokens(inliner, &syntax, text, folder, out);
    inliner->conditions += is_guarded;
    buf_adds(out, needs_guard ? "\n#endif\n" : "\n");
    free(folder);
    syntax_release(&syntax);
}

void inliner_add_file(struct inliner *inliner, const char *path, struct buf *out)
{
    struct buf text = BUF_INIT;

    if (set_has(&inliner->settled, path) || strv_contains(&inliner->open, path) ||
        inliner_is_full(inliner))
        return;
    strv_push_unique(&inliner->files, path);
    strv_push(&inliner->open, path);
    file_read(path, &text);
    inliner->bytes += text.length + 1;

    const char *unmarked = text_after(buf_text(&text), "\xEF\xBB\xBF");
    add_contents(inliner, path, unmarked ? unmarked : buf_text(&text), out);
    xreplace(&inliner->open.items[--inliner->open.count], NULL);
    buf_release(&text);
}

void inliner_release(struct inliner *inliner)
{
    strv_release(&inliner->files);
    strv_release(&inliner->missing);
    strv_release(&inliner->open);
    set_release(&inliner->settled);
}
