/* Finds a photo's orientation with libexif, and undoes it. */
#include "helpers/load/orientation.h"

#ifdef HAVE_LIBEXIF

#include <libexif/exif-data.h>

int orientation_from_exif(const unsigned char *bytes, unsigned length)
{
    ExifData *exif = exif_data_new_from_data(bytes, length);
    ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int orientation = 0;

    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}

#else

int orientation_from_exif(const unsigned char *bytes, unsigned length)
{
    (void)bytes;
    (void)length;
    return 0;
}

#endif

/* What each of Exif's numbers asks for. The stored rows and columns are reversed first. */
static const struct turn {
    bool reverses_rows, reverses_columns, transposes;
} turns[] = {
    [2] = {false, true, false}, [3] = {true, true, false}, [4] = {true, false, false},
    [5] = {false, false, true}, [6] = {true, false, true}, [7] = {true, true, true},
    [8] = {false, true, true},
};

void orientation_turn_upright(struct array *image, int orientation)
{
    if (orientation < 2)
        return;

    const struct turn *turn = &turns[orientation];
    size_t rows = image->shape[0], columns = image->shape[1];
    ptrdiff_t across = (ptrdiff_t)image->shape[2], down = across * (ptrdiff_t)columns, first = 0;

    if (turn->reverses_rows) {
        first += down * (ptrdiff_t)(rows - 1);
        down = -down;
    }
    if (turn->reverses_columns) {
        first += across * (ptrdiff_t)(columns - 1);
        across = -across;
    }
    if (turn->transposes) {
        image->shape[0] = columns;
        image->shape[1] = rows;
        array_gather(image, first, (ptrdiff_t[]){across, down, 1});
    } else {
        array_gather(image, first, (ptrdiff_t[]){down, across, 1});
    }
}
