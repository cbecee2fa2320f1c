/* An nvcc command line, parsed. */
#include "toolchain/flags.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum value_rule {
    SWITCH,     /* takes no value */
    LAST_WINS,  /* nvcc complains of a second value, so the later replaces the earlier */
    REPEATABLE, /* every value counts */
};

struct known_option {
    const char *name;
    const char *long_name; /* NULL where it is the same */
    enum value_rule rule;
};

/* clang-format off */
static const struct known_option known_options[] = {
    /* What to produce */
    {"c", "compile", SWITCH}, {"dc", "device-c", SWITCH}, {"dw", "device-w", SWITCH},
    {"dlink", "device-link", SWITCH}, {"link", NULL, SWITCH}, {"lib", NULL, SWITCH},
    {"shared", NULL, SWITCH}, {"run", NULL, SWITCH}, {"cuda", NULL, SWITCH},
    {"cubin", NULL, SWITCH}, {"fatbin", NULL, SWITCH}, {"ptx", NULL, SWITCH},
    {"optix-ir", NULL, SWITCH}, {"ltoir", NULL, SWITCH}, {"E", "preprocess", SWITCH},
    {"r", "relocatable-link", SWITCH}, {"nodlink", "no-device-link", SWITCH},
    {"M", "generate-dependencies", SWITCH}, {"MM", "generate-nonsystem-dependencies", SWITCH},
    {"MD", "generate-dependencies-with-compile", SWITCH},
    {"MMD", "generate-nonsystem-dependencies-with-compile", SWITCH},
    {"MP", "generate-dependency-targets", SWITCH}, {"MF", "dependency-output", LAST_WINS},
    {"MT", "dependency-target-name", LAST_WINS},
    /* Files and paths */
    {"o", "output-file", LAST_WINS}, {"odir", "output-directory", LAST_WINS},
    {"include", "pre-include", REPEATABLE}, {"l", "library", REPEATABLE},
    {"D", "define-macro", REPEATABLE}, {"U", "undefine-macro", REPEATABLE},
    {"I", "include-path", REPEATABLE}, {"isystem", "system-include", REPEATABLE},
    {"L", "library-path", REPEATABLE}, {"ccbin", "compiler-bindir", LAST_WINS},
    {"arbin", "archiver-binary", LAST_WINS}, {"cudart", NULL, LAST_WINS},
    {"cudadevrt", NULL, LAST_WINS}, {"ldir", "libdevice-directory", LAST_WINS},
    {"target-dir", "target-directory", LAST_WINS}, {"objtemp", "objdir-as-tempdir", SWITCH},
    {"optf", "options-file", REPEATABLE}, {"allow-unsupported-compiler", NULL, SWITCH},
    /* Language and optimisation */
    {"x", NULL, LAST_WINS}, {"std", NULL, LAST_WINS}, {"O", "optimize", LAST_WINS},
    {"Ofc", "Ofast-compile", LAST_WINS}, {"g", "debug", SWITCH}, {"G", "device-debug", SWITCH},
    {"pg", "profile", SWITCH}, {"lineinfo", "generate-line-info", SWITCH},
    {"opt-info", "optimization-info", REPEATABLE}, {"dopt", NULL, LAST_WINS},
    {"dlto", "dlink-time-opt", SWITCH}, {"lto", NULL, SWITCH}, {"gen-opt-lto", NULL, SWITCH},
    {"ftemplate-backtrace-limit", NULL, LAST_WINS}, {"ftemplate-depth", NULL, LAST_WINS},
    {"noeh", "no-exceptions", SWITCH}, {"m64", NULL, SWITCH}, {"m", "machine", LAST_WINS},
    {"nohdinitlist", "no-host-device-initializer-list", SWITCH},
    {"nohdmoveforward", "no-host-device-move-forward", SWITCH},
    {"expt-relaxed-constexpr", NULL, SWITCH}, {"extended-lambda", NULL, SWITCH},
    {"expt-extended-lambda", NULL, SWITCH}, {"static-global-template-stub", NULL, LAST_WINS},
    {"device-entity-has-hidden-visibility", NULL, LAST_WINS}, {"restrict", NULL, SWITCH},
    {"frandom-seed", NULL, LAST_WINS},
    /* Options for the tools that nvcc runs */
    {"Xcompiler", "compiler-options", REPEATABLE}, {"Xlinker", "linker-options", REPEATABLE},
    {"Xarchive", "archive-options", REPEATABLE}, {"Xptxas", "ptxas-options", REPEATABLE},
    {"Xnvlink", "nvlink-options", REPEATABLE}, {"Xcudafe", NULL, REPEATABLE},
    {"Xcicc", NULL, REPEATABLE}, {"Xfatbin", NULL, REPEATABLE},
    {"forward-unknown-to-host-compiler", NULL, SWITCH},
    {"forward-unknown-to-host-linker", NULL, SWITCH}, {"forward-unknown-opts", NULL, SWITCH},
    /* The driver itself */
    {"dryrun", NULL, SWITCH}, {"v", "verbose", SWITCH}, {"t", "threads", LAST_WINS},
    {"split-compile", NULL, LAST_WINS}, {"split-compile-extended", NULL, LAST_WINS},
    {"keep", NULL, SWITCH}, {"keep-dir", NULL, LAST_WINS}, {"save-temps", NULL, SWITCH},
    {"clean", "clean-targets", SWITCH}, {"time", NULL, LAST_WINS},
    {"run-args", NULL, REPEATABLE}, {"noprof", "dont-use-profile", SWITCH},
    {"fdevice-syntax-only", NULL, SWITCH}, {"fdevice-time-trace", NULL, LAST_WINS},
    {"h", "help", SWITCH}, {"V", "version", SWITCH}, {"code-ls", "list-gpu-code", SWITCH},
    {"arch-ls", "list-gpu-arch", SWITCH},
    /* Device code */
    {"arch", "gpu-architecture", LAST_WINS}, {"code", "gpu-code", REPEATABLE},
    {"gencode", "generate-code", REPEATABLE}, {"rdc", "relocatable-device-code", LAST_WINS},
    {"e", "entries", REPEATABLE}, {"maxrregcount", NULL, LAST_WINS},
    {"use_fast_math", NULL, SWITCH}, {"ftz", NULL, LAST_WINS}, {"prec-div", NULL, LAST_WINS},
    {"prec-sqrt", NULL, LAST_WINS}, {"fmad", NULL, LAST_WINS},
    {"extra-device-vectorization", NULL, SWITCH}, {"default-stream", NULL, LAST_WINS},
    {"keep-device-functions", NULL, SWITCH}, {"src-in-ptx", "source-in-ptx", SWITCH},
    {"res-usage", "resource-usage", SWITCH}, {"ewp", "extensible-whole-program", SWITCH},
    {"no-compress", NULL, SWITCH}, {"compress-mode", NULL, LAST_WINS},
    {"jtd", "jump-table-density", LAST_WINS}, {"device-stack-protector", NULL, LAST_WINS},
    /* Diagnostics */
    {"w", "disable-warnings", SWITCH}, {"Werror", NULL, REPEATABLE}, {"Wreorder", NULL, SWITCH},
    {"Wdefault-stream-launch", NULL, SWITCH}, {"Wmissing-launch-bounds", NULL, SWITCH},
    {"Wext-lambda-captures-this", NULL, SWITCH}, {"Wno-deprecated-declarations", NULL, SWITCH},
    {"Wno-deprecated-gpu-targets", NULL, SWITCH}, {"err-no", "display-error-number", SWITCH},
    {"no-err-no", "no-display-error-number", SWITCH}, {"diag-error", NULL, REPEATABLE},
    {"diag-suppress", NULL, REPEATABLE}, {"diag-warn", NULL, REPEATABLE},
    {"brief-diag", "brief-diagnostics", LAST_WINS},
};
/* clang-format on */

/* The one-letter options whose value may follow with nothing between: -O2, -lm. */
static const char ATTACHING_LETTERS[] = "DUILlO";

static const char *long_name_of(const struct known_option *option)
{
    return option->long_name ? option->long_name : option->name;
}

static const struct known_option *look_up(const char *name, size_t length, bool is_long)
{
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        const struct known_option *option = &known_options[i];

        if (text_among(name, length, is_long ? long_name_of(option) : option->name))
            return option;
    }
    return NULL;
}

static void append(struct flags *flags, enum flag_kind kind, const char *name, const char *value)
{
    *APPEND(flags->items, flags->count) = (struct flag){kind, name, value ? xstrdup(value) : NULL};
}

void flags_add(struct flags *flags, const char *name, const char *value)
{
    const struct known_option *option = look_up(name, strlen(name), false);

    assert(option);
    if (option->rule != REPEATABLE)
        flags_remove(flags, option->name);
    append(flags, FLAG_OPTION, option->name, value);
}

void flags_add_input(struct flags *flags, const char *path)
{
    append(flags, FLAG_INPUT, NULL, path);
}

/* flag = input | dashes name [ "=" value | value-word ] | "-" letter value */
bool flags_parse_one(struct flags *flags, const struct strv *words, size_t *index,
                     struct error *err)
{
    const char *word = words->items[(*index)++];

    if (word[0] != '-' || !word[1]) {
        flags_add_input(flags, word);
        return true;
    }

    bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    size_t length = strcspn(name, "=");
    const struct known_option *option = look_up(name, length, is_long);
    const char *value = name[length] ? name + length + 1 : NULL;

    if (!option && !is_long && strchr(ATTACHING_LETTERS, name[0])) {
        option = look_up(name, 1, false);
        value = name + 1;
    }
    if (!option || (option->rule == SWITCH && value)) {
        append(flags, FLAG_UNKNOWN, NULL, word);
        return true;
    }
    if (option->rule != SWITCH && !value && *index < words->count)
        value = words->items[(*index)++];
    if (option->rule != SWITCH && (!value || !*value))
        return error_set(err, "%s needs a value.", word);
    flags_add(flags, option->name, value);
    return true;
}

bool flags_parse(struct flags *flags, const struct strv *words, struct error *err)
{
    for (size_t index = 0; index < words->count;)
        if (!flags_parse_one(flags, words, &index, err))
            return false;
    return true;
}

void flags_extend(struct flags *flags, const struct flags *more)
{
    for (size_t i = 0; i < more->count; i++) {
        const struct flag *flag = &more->items[i];

        if (flag->kind == FLAG_OPTION)
            flags_add(flags, flag->name, flag->value);
        else
            append(flags, flag->kind, NULL, flag->value);
    }
}

bool flag_is(const struct flag *flag, const char *name)
{
    return text_equal(flag->name, name);
}

void flags_remove(struct flags *flags, const char *name)
{
    size_t kept = 0;

    for (size_t i = 0; i < flags->count; i++) {
        if (flag_is(&flags->items[i], name))
            free(flags->items[i].value);
        else
            flags->items[kept++] = flags->items[i];
    }
    flags->count = kept;
}

const struct flag *flags_find(const struct flags *flags, const char *name)
{
    for (size_t i = flags->count; i-- > 0;)
        if (flag_is(&flags->items[i], name))
            return &flags->items[i];
    return NULL;
}

const char *flags_value(const struct flags *flags, const char *name)
{
    const struct flag *flag = flags_find(flags, name);

    return flag ? flag->value : NULL;
}

void flags_to_words(const struct flags *flags, struct strv *words)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag->kind != FLAG_OPTION)
            strv_push(words, flag->value);
        else if (!flag->value)
            strv_pushf(words, "-%s", flag->name);
        else
            strv_pushf(words, "-%s=%s", flag->name, flag->value);
    }
}

void flags_list_spellings(struct strv *spellings)
{
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        strv_pushf(spellings, "-%s", known_options[i].name);
        strv_pushf(spellings, "--%s", long_name_of(&known_options[i]));
    }
}

void flags_release(struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        free(flags->items[i].value);
    free(flags->items);
    *flags = (struct flags){0};
}
