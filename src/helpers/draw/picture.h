/* What a notebook shows for a call of notebook.h, and a file for where there is no notebook. */
#ifndef HELPERS_DRAW_PICTURE_H
#define HELPERS_DRAW_PICTURE_H

#include "helpers/draw/drawing.h"
#include "report/layout/view.h"

struct picture {
    struct view view; /* what a painter adds to */
    struct buf png;
    json_t *data;          /* from MIME type to content */
    json_t *caption;       /* see view_caption; or NULL */
    char *id;              /* of the display that it replaces; or NULL */
    struct buf file;       /* empty if the plain text says it all */
    const char *extension; /* of the file */
};

typedef void picture_painter(const struct drawing *drawing, struct picture *picture);

void picture_release(struct picture *picture);

#endif
