/* The code that nvcc made, function by function, under the source lines that it came from. */
#ifndef REPORT_CODE_LISTING_H
#define REPORT_CODE_LISTING_H

#include "events/place.h"
#include "report/layout/view.h"

/*
 * Each appends to `functions` an object for every function in the text, with:
 *   "symbol", "name"  both mangled
 *   "is_kernel"       only for PTX
 *   "place"           the frame where it starts, if that is in the user's own code
 *   "lines"           instructions as strings, and between them frames where the source changes
 */
void listing_read_ptx(const char *ptx, place_annotator *annotate, void *context, json_t *functions);
/* For the output of nvdisasm -c -gi. */
void listing_read_sass(const char *sass, place_annotator *annotate, void *context,
                       json_t *functions);

void listing_report(const json_t *functions, const char *title, struct view *view);

#endif
