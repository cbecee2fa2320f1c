/* The flags that nvcc takes from its environment. */
#include "toolchain/flag_environment.h"

#include <stdlib.h>
#include <string.h>

enum { PREPEND, APPEND, VARIABLE_COUNT };

static const char *const variables[VARIABLE_COUNT] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

static const char *value_of(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value ? value : NULL;
}

/* Quotes around a value last only until nvcc's shell, unless they are a macro's. */
static void unquote(struct flag *flag)
{
    char *value = flag->value;
    size_t inner = value && value[0] == '"' ? strcspn(value + 1, "\",") : 0;

    if (inner && text_equal(value + 1 + inner, "\"") && !flag_is(flag, "D")) {
        memmove(value, value + 1, inner);
        value[inner] = '\0';
    }
}

static bool read_variable(const char *variable, struct flags *flags, struct error *err)
{
    struct strv words = STRV_INIT;
    struct error cause;

    if (value_of(variable))
        flags_split_text(value_of(variable), true, &words);

    bool ok = flags_parse(flags, &words, &cause) ||
              error_set(err, "In %s: %.1900s", variable, cause.message);
    for (size_t i = 0; i < flags->count; i++)
        unquote(&flags->items[i]);
    strv_release(&words);
    return ok;
}

static bool are_known(const char *variable, const struct flags *flags, struct error *err)
{
    for (size_t i = 0; i < flags->count; i++)
        if (flags->items[i].kind == FLAG_UNKNOWN)
            return error_set(err, "In %s: Unknown option %.100s.", variable, flags->items[i].value);
    return true;
}

bool flag_environment_apply(struct flags *flags, bool check_unknown, struct error *err)
{
    struct flags added[VARIABLE_COUNT] = {0}, merged = {0};
    size_t leading = flags->count && flags->items[0].kind == FLAG_INPUT;
    bool ok = read_variable(variables[PREPEND], &added[PREPEND], err) &&
              read_variable(variables[APPEND], &added[APPEND], err);

    flags_extend(&merged, &(struct flags){flags->items, leading});
    flags_extend(&merged, &added[PREPEND]);
    for (size_t i = leading; i < flags->count; i++)
        flags_extend(&merged, &(struct flags){&flags->items[i], 1});
    flags_extend(&merged, &added[APPEND]);
    if (value_of("NVCC_CCBIN") && !flags_find(&merged, "ccbin"))
        flags_add(&merged, "ccbin", value_of("NVCC_CCBIN"));
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        if (ok && check_unknown && !flags_forward_unknown(&merged))
            ok = are_known(variables[i], &added[i], err);
        flags_release(&added[i]);
    }
    flags_release(flags);
    *flags = merged;
    return ok;
}

void flag_environment_hide(struct strv *env)
{
    for (int i = 0; i < VARIABLE_COUNT; i++)
        if (value_of(variables[i]))
            strv_pushf(env, "%s=", variables[i]);
}

void flag_environment_describe(struct buf *out)
{
    for (int i = 0; i < VARIABLE_COUNT; i++)
        if (value_of(variables[i]))
            buf_addf(out, "%s adds: %.500s\n", variables[i], value_of(variables[i]));
}
