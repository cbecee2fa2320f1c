/* Small questions about a build spec. */
#include "compile/spec.h"

#include "base/files.h"

#include <string.h>
#include <sys/stat.h>

bool build_is_source(const struct flag *flag)
{
    return flag->kind == FLAG_INPUT &&
           text_is_among(path_extension(flag->value), ".cu .c .cpp .cc .cxx");
}

bool build_is_linker_input(const char *input)
{
    const char *extension = path_extension(input);

    return text_is_among(extension, ".o .obj .a .so") || strstr(input, ".so.");
}

bool build_is_cuda_source(const struct flags *flags, const char *input)
{
    const char *language = flags_value(flags, "x");

    return !build_is_linker_input(input) &&
           (language ? text_equal(language, "cu") : text_ends(input, ".cu"));
}

bool build_output_is_file(const struct build_spec *spec)
{
    struct stat status;

    return lstat(spec->output, &status) != 0 || S_ISREG(status.st_mode);
}
