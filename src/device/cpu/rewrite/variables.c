/* Rewrites and records the variables that live in the device's memories. */
#include "device/cpu/rewrite/variables.h"

#include "base/alloc.h"
#include "source/cxx/keywords.h"

#include <stdlib.h>

static bool has_specifier(const struct rewriter *rewriter, const struct declaration *declaration,
                          const char *word)
{
    return syntax_has(rewriter->syntax, declaration->start, declaration->variables[0].name, word);
}

static void record_variables(struct rewriter *rewriter, const struct declaration *declaration,
                             enum cpu_variable_kind kind)
{
    struct cpu_rewrite *result = rewriter->result;

    for (size_t i = 0; i < declaration->variable_count; i++) {
        size_t name = declaration->variables[i].name;
        struct cpu_variable *variable = APPEND(result->variables, result->variable_count);

        variable->kind = kind;
        variable->name = token_text(rewriter_at(rewriter, name));
        variable->file = token_editor_file(&rewriter->text, name);
        variable->line = token_editor_line(&rewriter->text, name);
        if (rewriter_in_device_function(rewriter, name) &&
            !rewriter_is_none(rewriter, rewriter->function.name))
            variable->function = token_text(rewriter_at(rewriter, rewriter->function.name));
    }
}

/* g++ allows no alignas after a specifier, which a variable's qualifier has just become. */
size_t variables_rewrite_alignment(struct rewriter *rewriter, size_t keyword)
{
    size_t close = rewriter->syntax->closers[keyword + 1];

    if (keyword == 0 || !token_is(rewriter_at(rewriter, keyword + 1), "(") ||
        close >= rewriter->declared_up_to ||
        !token_among(rewriter_at(rewriter, keyword - 1),
                     KEYWORDS_MEMORY " __device__ static extern volatile const"))
        return keyword + 1;
    /* The build aligns every such variable to 128 bytes or more. */
    token_editor_replace(&rewriter->text, keyword, close, "");
    return close + 1;
}

static bool copy_capture_follows(const struct rewriter *rewriter, size_t index)
{
    for (; index < rewriter->function.end; index++)
        if (token_is(rewriter_at(rewriter, index), "[") &&
            token_is(rewriter_at(rewriter, index + 1), "="))
            return true;
    return false;
}

/*
 * In a function, `extern __shared__ T s[]` becomes a reference, since g++ ignores an assembler
 * name there in a template. A lambda cannot copy such an array, so before one it is a pointer.
 */
static void bind_dynamic_shared(struct rewriter *rewriter, size_t name, size_t end)
{
    bool is_array = token_is(rewriter_at(rewriter, name + 1), "[");
    bool as_pointer = is_array && copy_capture_follows(rewriter, name);
    size_t last = as_pointer ? rewriter->syntax->closers[name + 1] : name;
    char *declarator =
        xasprintf("(%s%.*s)", as_pointer ? "*const " : "&",
                  (int)rewriter_at(rewriter, name)->length, rewriter_at(rewriter, name)->text);

    if (last < end)
        token_editor_replace(&rewriter->text, name, last, declarator);
    token_editor_insert_before(&rewriter->text, end,
                               as_pointer ? " = jc_cpu::DynamicSharedPointer()"
                                          : " = jc_cpu::DynamicShared()");
    free(declarator);
}

static size_t rewrite_dynamic_shared(struct rewriter *rewriter,
                                     const struct declaration *declaration)
{
    size_t first_name = declaration->variables[0].name;
    bool is_local = rewriter_in_device_function(rewriter, first_name);

    rewriter->result->uses_volatile |= has_specifier(rewriter, declaration, "volatile");
    for (size_t i = declaration->start; i < first_name; i++) {
        if (rewriter_at(rewriter, i)->text < rewriter->text.copied)
            continue;
        if (token_is(rewriter_at(rewriter, i), "__shared__"))
            rewriter_replace(rewriter, i, is_local ? "" : "__thread");
        else if (token_among(rewriter_at(rewriter, i),
                             is_local ? "extern __device__" : "__device__"))
            rewriter_replace(rewriter, i, "");
        else if (token_is(rewriter_at(rewriter, i), "alignas"))
            variables_rewrite_alignment(rewriter, i);
    }
    for (size_t i = 0; i < declaration->variable_count; i++) {
        const struct declarator *variable = &declaration->variables[i];

        if (is_local)
            bind_dynamic_shared(rewriter, variable->name, variable->end);
        else
            token_editor_insert_before(&rewriter->text, variable->end,
                                       " __asm__(\"jc_dynamic_shared\")");
    }
    return declaration->variables[declaration->variable_count - 1].end;
}

static enum cpu_variable_kind kind_of(const struct rewriter *rewriter,
                                      const struct declaration *declaration)
{
    if (has_specifier(rewriter, declaration, "__shared__"))
        return CPU_SHARED;
    if (has_specifier(rewriter, declaration, "__managed__"))
        return CPU_MANAGED;
    return has_specifier(rewriter, declaration, "__constant__") ? CPU_CONSTANT : CPU_DEVICE;
}

/* `used` keeps the compiler from thinking that it sees every access to the variable. */
size_t variables_rewrite(struct rewriter *rewriter, size_t qualifier,
                         const struct declaration *declaration)
{
    if (qualifier < rewriter->declared_up_to || !declaration->variable_count ||
        declaration->variables[0].name < qualifier) {
        rewriter_replace(rewriter, qualifier, "");
        return qualifier + 1;
    }

    enum cpu_variable_kind kind = kind_of(rewriter, declaration);
    size_t name = declaration->variables[0].name;

    rewriter->declared_up_to = name;
    if (kind == CPU_SHARED && has_specifier(rewriter, declaration, "extern"))
        return rewrite_dynamic_shared(rewriter, declaration);
    if (kind == CPU_SHARED && token_is(rewriter_at(rewriter, name + 1), "="))
        rewriter_fail(rewriter, qualifier, "a __shared__ variable cannot have an initial value");
    record_variables(rewriter, declaration, kind);
    if (kind == CPU_SHARED)
        rewriter_replace(rewriter, qualifier, "thread_local __attribute__((used))");
    else if (rewriter->pass == CPU_PASS_HOST)
        rewriter_replace(rewriter, qualifier, "__attribute__((used))");
    else
        rewriter_replace(rewriter, qualifier, "__attribute__((used, " REWRITER_EXPORTED "))");
    return qualifier + 1;
}
