/* Target architectures: their spellings, which exist, and which a GPU can run. */
#include "toolchain/arch.h"

#include "runtime/common/arch_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ARCH_WITHOUT_GPU = 75 };

struct arch {
    const char *kind; /* "sm", "compute" or "lto" */
    int number;
    char variant; /* 'a' for one chip, 'f' for one family, or NUL */
};

/* arch = [ kind [ "_" | "-" ] ] digits [ "." digit ] [ "a" | "f" ] */
static bool parse(const char *text, struct arch *arch)
{
    static const char *const kinds[] = {"sm", "compute", "lto"};
    char *rest;

    *arch = (struct arch){"sm", 0, '\0'};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strncasecmp(text, kinds[i], strlen(kinds[i])) == 0) {
            arch->kind = kinds[i];
            text += strlen(kinds[i]);
            text += *text == '_' || *text == '-';
            break;
        }
    }
    if (!isdigit((unsigned char)*text) || strlen(text) > 6)
        return false;
    arch->number = (int)strtol(text, &rest, 10);
    if (rest[0] == '.' && isdigit((unsigned char)rest[1])) {
        arch->number = 10 * arch->number + (rest[1] - '0');
        rest += 2;
    }
    if (*rest && strchr("aAfF", *rest))
        arch->variant = (char)tolower((unsigned char)*rest++);
    return !*rest;
}

static char *name_of(struct arch arch)
{
    return xasprintf("%s_%d%.1s", arch.kind, arch.number, (char[]){arch.variant, '\0'});
}

int arch_number(const char *name)
{
    struct arch arch;

    return parse(name, &arch) ? arch.number : 0;
}

void arch_list_current(struct strv *names)
{
    for (const struct jc_arch *arch = jc_archs; arch < jc_archs + JC_ARCH_COUNT; arch++) {
        if (arch->is_retired)
            continue;
        strv_pushf(names, "sm_%d", arch->number);
        for (const char *variant = arch->variants; *variant; variant++)
            strv_pushf(names, "sm_%d%c", arch->number, *variant);
    }
}

static bool is_supported(const struct arch_context *context, struct arch arch)
{
    char *name = name_of((struct arch){"sm", arch.number, arch.variant});
    bool supported = strv_contains(context->supported, name);

    free(name);
    return supported;
}

static bool is_retired(const struct arch_context *context, struct arch arch)
{
    const struct jc_arch *known = jc_arch_find(arch.number);

    /* An older toolkit may not have got to one that has since been retired. */
    return known && known->is_retired && strchr(known->variants, arch.variant) &&
           !is_supported(context, arch) &&
           arch.number < arch_number(context->supported->items[context->supported->count - 1]);
}

/* A GPU that is newer than the toolkit gets the newest PTX that it can run. */
static struct arch native(const struct arch_context *context)
{
    struct arch arch = {"sm", ARCH_WITHOUT_GPU, '\0'};

    for (size_t i = 0; i < context->supported->count; i++) {
        int number = arch_number(context->supported->items[i]);

        if (number <= context->gpu)
            arch = (struct arch){number / 10 == context->gpu / 10 ? "sm" : "compute", number, '\0'};
    }
    return arch;
}

static struct arch default_arch(const struct arch_context *context)
{
    struct arch arch;

    if (context->preferred && parse(context->preferred, &arch) && is_supported(context, arch))
        return arch;
    return native(context);
}

static bool unknown(const struct arch_context *context, const char *typed, struct error *err)
{
    struct nearest nearest = {.typed = typed};
    struct buf valid = BUF_INIT;

    for (size_t i = 0; i < context->supported->count; i++)
        nearest_offer(&nearest, context->supported->items[i]);
    nearest_offer(&nearest, "native");
    if (nearest_is_close(&nearest))
        buf_addf(&valid, " Did you mean %s?", nearest.best);
    buf_adds(&valid, "\nValid values: ");
    strv_join(context->supported, ", ", &valid);
    error_set(err, "%.100s is not a known arch.%s, the same with compute_, and native.", typed,
              buf_text(&valid));
    buf_release(&valid);
    return false;
}

static bool resolve(const struct arch_context *context, const char *typed, struct arch *arch,
                    struct strv *notes, struct error *err)
{
    if (strcasecmp(typed, "native") == 0) {
        *arch = native(context);
        return true;
    }
    if (!parse(typed, arch))
        return unknown(context, typed, err);
    if (!is_retired(context, *arch))
        return is_supported(context, *arch) || unknown(context, typed, err);

    struct arch replacement = default_arch(context);
    char *name = name_of(replacement);
    char *note = xasprintf("sm_%d has been retired from CUDA, so this builds for %s instead.",
                           arch->number, name);

    strv_push_unique(notes, note);
    arch->number = replacement.number;
    arch->variant = replacement.variant;
    free(note);
    free(name);
    return true;
}

static bool is_every_arch(const char *name)
{
    return text_equal(name, "all") || text_equal(name, "all-major");
}

char *arch_resolve(const struct arch_context *context, const char *typed, struct strv *notes,
                   struct error *err)
{
    struct arch arch;

    if (!typed)
        typed = context->preferred ? context->preferred : "native";
    if (is_every_arch(typed))
        return xstrdup(typed);
    return resolve(context, typed, &arch, notes, err) ? name_of(arch) : NULL;
}

/* Resolves each arch in a value such as arch=compute_60,code=[sm_60,compute_60]. */
static bool resolve_list(const struct arch_context *context, char **value, struct strv *notes,
                         struct error *err)
{
    static const char SEPARATORS[] = "=,[]\"\\ ";
    struct buf result = BUF_INIT;
    bool ok = true;

    for (const char *at = *value; *at && ok;) {
        size_t length = strcspn(at, SEPARATORS);

        if (!length || at[length] == '=') {
            buf_add(&result, at, length + 1);
            at += length + 1;
            continue;
        }
        char *typed = xstrndup(at, length), *name = arch_resolve(context, typed, notes, err);
        ok = name != NULL;
        buf_adds(&result, ok ? name : "");
        at += length;
        free(name);
        free(typed);
    }
    xreplace(value, buf_text(&result));
    buf_release(&result);
    return ok;
}

static bool names_archs(const struct flag *flag)
{
    return flag_is(flag, "arch") || flag_is(flag, "code") || flag_is(flag, "gencode");
}

bool arch_is_chosen(const struct flags *flags)
{
    return flags_find(flags, "arch") || flags_find(flags, "gencode");
}

void arch_remove(struct flags *flags)
{
    flags_remove(flags, "arch");
    flags_remove(flags, "code");
    flags_remove(flags, "gencode");
}

bool arch_resolve_flags(const struct arch_context *context, struct flags *flags, struct strv *notes,
                        struct error *err)
{
    if (!arch_is_chosen(flags))
        flags_add(flags, "arch", context->preferred ? context->preferred : "native");
    for (size_t i = 0; i < flags->count; i++)
        if (names_archs(&flags->items[i]) &&
            !resolve_list(context, &flags->items[i].value, notes, err))
            return false;
    return true;
}

/* Lists what ends up in the program: sm_ for machine code, compute_ for PTX. */
static void list_images(const struct flags *flags, struct strv *images)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];
        const char *code = flag_is(flag, "gencode") ? strstr(flag->value, "code=") : NULL;

        if (code) {
            const char *arch = strstr(code, "arch=");
            char *list = xstrndup(code + 5, arch ? (size_t)(arch - code - 5) : strlen(code));

            strv_split(images, list, ",[]\"\\ ");
            free(list);
        } else if (flag_is(flag, "code")) {
            strv_split(images, flag->value, ",[]\"\\ ");
        } else if (flag_is(flag, "arch") && !flags_find(flags, "code")) {
            strv_push(images, flag->value);
        }
    }
}

int arch_newest_target(const struct arch_context *context, const struct flags *flags)
{
    struct strv images = STRV_INIT;
    int newest = 0;

    list_images(flags, &images);
    for (size_t i = 0; i < images.count; i++)
        if (arch_number(images.items[i]) > newest)
            newest = arch_number(images.items[i]);
    strv_release(&images);
    return newest ? newest : native(context).number;
}

static void add_virtual(const char *name, struct strv *names)
{
    char *text = xstrndup(name, strcspn(name, ",\"\\ "));
    struct arch arch;

    if (parse(text, &arch)) {
        char *virtual = name_of((struct arch){"compute", arch.number, arch.variant});

        strv_push_unique(names, virtual);
        free(virtual);
    }
    for (size_t i = 0; is_every_arch(text) && i < JC_ARCH_COUNT; i++) {
        int number = jc_archs[i].number;

        if (!jc_archs[i].is_retired &&
            (text_equal(text, "all") || number % 10 == 0 || number == ARCH_WITHOUT_GPU))
            strv_pushf(names, "compute_%d", number);
    }
    free(text);
}

void arch_list_virtual(const struct flags *flags, struct strv *names)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = &flags->items[i];

        if (flag_is(flag, "arch"))
            add_virtual(flag->value, names);
        for (const char *at = flag->value; flag_is(flag, "gencode") && (at = strstr(at, "arch="));
             at++)
            add_virtual(at + strlen("arch="), names);
    }
    strv_sort(names);
}

static bool image_runs(struct arch image, int gpu, bool driver_takes_ptx)
{
    bool same_family = image.number / 10 == gpu / 10 && image.number <= gpu;
    bool is_ptx = text_equal(image.kind, "compute");

    if (is_ptx && !driver_takes_ptx)
        return false;
    if (image.variant == 'a')
        return image.number == gpu;
    return is_ptx && !image.variant ? image.number <= gpu : same_family;
}

static bool any_image_runs(const struct strv *images, int gpu, bool driver_takes_ptx)
{
    for (size_t i = 0; i < images->count; i++) {
        struct arch image;

        if (!parse(images->items[i], &image) || image_runs(image, gpu, driver_takes_ptx))
            return true;
    }
    return !images->count;
}

bool arch_runs(const struct arch_context *context, const struct flags *flags, bool driver_takes_ptx,
               struct error *why_not)
{
    struct strv images = STRV_INIT;
    struct buf built = BUF_INIT;
    const char *arch = flags_find(flags, "code") ? NULL : flags_value(flags, "arch");

    list_images(flags, &images);
    strv_join(&images, ", ", &built);
    /* -arch=sm_80 also keeps the PTX, which a newer GPU's driver can compile. */
    if (arch && text_starts(arch, "sm_"))
        strv_pushf(&images, "compute_%s", arch + strlen("sm_"));

    bool runs = any_image_runs(&images, context->gpu, driver_takes_ptx);
    if (!runs)
        error_set(why_not,
                  "This GPU is sm_%d and cannot run code built for %s%s. Use -arch=native, "
                  "or add --compile-only to build without running.",
                  context->gpu, buf_text(&built),
                  any_image_runs(&images, context->gpu, true)
                      ? ": the driver is older than the toolkit, and rejects its PTX"
                      : "");
    buf_release(&built);
    strv_release(&images);
    return runs;
}
