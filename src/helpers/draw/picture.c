/* What a painter has made. */
#include "helpers/draw/picture.h"

#include <stdlib.h>

void picture_release(struct picture *picture)
{
    view_release(&picture->view);
    buf_release(&picture->png);
    buf_release(&picture->file);
    json_decref(picture->data);
    json_decref(picture->caption);
    free(picture->id);
}
