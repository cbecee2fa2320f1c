/* Chooses a file's reader, or says what the file is instead. */
#include "helpers/load/formats.h"

#include "base/files.h"
#include "base/text.h"
#include "helpers/load/jpeg_file.h"
#include "helpers/load/npy_file.h"
#include "helpers/load/png_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAVE_AS_IMAGE ". Save it as PNG or JPEG"

static const struct format {
    size_t offset;
    const char *signature;
    bool (*read)(FILE *file, struct array *array, struct error *err);
    const char *refusal;
} formats[] = {
    {0, "\x89PNG", .read = png_file_read},
    {0, "\xff\xd8\xff", .read = jpeg_file_read},
    {0, "\x93NUMPY", .read = npy_file_read},
    {0, "GIF8", .refusal = "a GIF" SAVE_AS_IMAGE},
    {8, "WEBP", .refusal = "a WebP image" SAVE_AS_IMAGE},
    {4, "ftyphei", .refusal = "a HEIC image" SAVE_AS_IMAGE},
    {4, "ftypmif1", .refusal = "a HEIC image" SAVE_AS_IMAGE},
    {4, "ftypavi", .refusal = "an AVIF image" SAVE_AS_IMAGE},
    {0, "II*", .refusal = "a TIFF image" SAVE_AS_IMAGE},
    {0, "BM", .refusal = "a BMP image" SAVE_AS_IMAGE},
    {0, "%PDF", .refusal = "a PDF" SAVE_AS_IMAGE},
    {0, "PK\3\4", .refusal = "a ZIP archive, such as .npz. Unpack it, or use numpy.save"},
    {0, "\x1f\x8b", .refusal = "compressed with gzip. Unpack it first"},
    {0, "version https://git-lfs", .refusal = "a pointer of Git LFS. Run git lfs pull"},
};

static bool read_by_content(FILE *file, struct array *array, struct error *err)
{
    char start[512] = "";

    if (!fread(start, 1, sizeof start - 1, file))
        return ferror(file) ? error_set_errno(err, "reading it failed")
                            : error_set(err, "the file is empty");
    rewind(file);
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (text_starts(start + format->offset, format->signature))
            return format->read ? format->read(file, array, err)
                                : error_set(err, "it is %s", format->refusal);
    if (strcasestr(start, "<!doctype html") || strcasestr(start, "<html"))
        return error_set(err, "it is an HTML page. A download may have fetched the page that "
                              "shows the file, or an error page");
    if (strstr(start, "<svg"))
        return error_set(err, "it is an SVG drawing" SAVE_AS_IMAGE);
    return error_set(err, "it is not a PNG, JPEG or .npy file");
}

static bool refuse_missing(const char *path, struct error *err)
{
    if (strstr(path, "://"))
        return error_set(err, "it is an address, not a file. Download it first");

    struct nearest nearest = {.typed = path_name(path)};
    struct strv names = {0};
    char *parent = path_parent(path), *current = *path == '/' ? NULL : getcwd(NULL, 0);
    DIR *folder = opendir(parent);

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            strv_push(&names, entry->d_name);
    for (size_t i = 0; i < names.count; i++)
        if (!text_equal(names.items[i], nearest.typed))
            nearest_offer(&nearest, names.items[i]);
    error_set(err, "there is no such file%s%s.%s", current ? " in " : "", current ? current : "",
              nearest_hint(&nearest));
    if (folder)
        closedir(folder);
    strv_release(&names);
    free(current);
    free(parent);
    return false;
}

bool formats_read(const char *path, struct array *array, struct error *err)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return errno == ENOENT ? refuse_missing(path, err) : error_set(err, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return error_set(err, "it is a folder");
    /* Opening a pipe could wait for ever. */
    if (!S_ISREG(status.st_mode))
        return error_set(err, "it is a pipe or a device, not a file");

    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(err, "%s", strerror(errno));

    bool ok = read_by_content(file, array, err);
    fclose(file);
    return ok;
}
