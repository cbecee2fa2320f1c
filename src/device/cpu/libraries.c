/* Finds the open-source headers that the CPU device's libraries are made of. */
#include "device/cpu/libraries.h"

#include "base/files.h"
#include "base/text.h"
#include "device/cpu/header_path.h"
#include "toolchain/environments.h"

#include <stdlib.h>
#include <string.h>

/* Later ones call more of the driver than runtime/cpu/cccl stands in for. */
static bool is_known_cccl(const char *header)
{
    const char *version = strstr(header, "#define CCCL_VERSION ");
    long number = version ? strtol(version + strlen("#define CCCL_VERSION "), NULL, 10) : 0;

    return number >= 3000000 && number < 3004000;
}

static const struct library {
    const char *name, *serves, *cure;
    const char *variable; /* names the folder */
    const char *folders;  /* shell patterns below an environment */
    const char *header;
    bool (*suits)(const char *header); /* optional */
} libraries[] = {
    [LIBRARY_CCCL] = {"CCCL 3.0 to 3.3", "Thrust, CUB and libcu++",
                      "pip install cuda-cccl==0.5.1, or conda install 'cccl<3.4'",
                      "JUPYTER_CUDA_CCCL",
                      ENVIRONMENTS_PACKAGES "/cuda/cccl/headers/include include/cccl include",
                      "cuda/std/__cccl/version.h", is_known_cccl},
    [LIBRARY_EIGEN] = {"Eigen", "cuFFT",
                       "pip install cmeel-eigen, or sudo apt install libeigen3-dev",
                       "JUPYTER_CUDA_EIGEN",
                       "include/eigen3 " ENVIRONMENTS_PACKAGES "/cmeel.prefix/include/eigen3",
                       "unsupported/Eigen/FFT", NULL},
};

static char *if_holds(const char *folder, const struct library *library)
{
    char *path = path_join(folder, library->header);
    struct buf header = BUF_INIT;
    bool holds = file_read(path, &header) && !header_path_is_toolkits(folder) &&
                 (!library->suits || library->suits(buf_text(&header)));

    buf_release(&header);
    free(path);
    return holds ? realpath(folder, NULL) : NULL;
}

static const char *setting_of(const struct library *library)
{
    const char *setting = getenv(library->variable);

    return setting && *setting ? setting : NULL;
}

char *libraries_find(enum cpu_library which)
{
    const struct library *library = &libraries[which];
    struct strv environments = STRV_INIT, patterns = STRV_INIT, folders = STRV_INIT;
    char *found = NULL;

    if (setting_of(library))
        return if_holds(setting_of(library), library);
    environments_add_python(&environments);
    strv_push_all(&environments, "/usr/local", "/usr", NULL);
    strv_split(&patterns, library->folders, " ");
    for (size_t i = 0; i < environments.count; i++)
        for (size_t k = 0; k < patterns.count; k++)
            folder_glob(environments.items[i], patterns.items[k], &folders);
    for (size_t i = 0; i < folders.count && !found; i++)
        found = if_holds(folders.items[i], library);
    strv_release(&folders);
    strv_release(&patterns);
    strv_release(&environments);
    return found;
}

static char *why_missing(enum cpu_library which)
{
    const struct library *library = &libraries[which];

    if (!setting_of(library))
        return xasprintf("%s was not found; %s", library->name, library->cure);
    return xasprintf("%s is not in %.200s, which %s names%s", library->name, setting_of(library),
                     library->variable,
                     header_path_is_toolkits(setting_of(library))
                         ? "; a CUDA toolkit's copy may not be used"
                         : "");
}

char *libraries_explain_header(const char *header)
{
    const char *name = text_starts(header, "thrust/")                               ? "Thrust"
                       : text_starts(header, "cub/")                                ? "CUB"
                       : text_starts(header, "cuda/") || text_starts(header, "nv/") ? "libcu++"
                                                                                    : NULL;
    char *folder = libraries_find(LIBRARY_CCCL), *why = why_missing(LIBRARY_CCCL);
    char *text =
        name && !folder ? xasprintf("the CPU device has no %s, because %s", name, why) : NULL;

    free(why);
    free(folder);
    return text;
}

void libraries_describe(struct buf *out)
{
    for (enum cpu_library which = 0; which < COUNT_OF(libraries); which++) {
        char *folder = libraries_find(which), *why = folder ? NULL : why_missing(which);

        buf_addf(out, "%-10s %s on the CPU device: %s\n",
                 which ? "" : "Libraries:", libraries[which].serves, folder ? folder : why);
        free(why);
        free(folder);
    }
}
