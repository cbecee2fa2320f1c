/* What a file's name says about its contents. */
#include "source/cell/file_kind.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

static const char CODE_EXTENSIONS[] = ".cu .cuh .c .h .cpp .hpp .cc .cxx";

bool file_kind_is_code(const char *path)
{
    const char *extension = path_extension(path);

    return text_among(extension, strcspn(extension, "\"'"), CODE_EXTENSIONS);
}
