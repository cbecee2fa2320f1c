/*
 * Words what checks have found, whichever device or tool found it.
 *
 * A finding is an event with these members, of which only "kind" is needed:
 *   "kind"        out_of_bounds, use_after_free, invalid_free, host_pointer, device_pointer, race,
 *                 never_written, deadlock, divergent_barrier, invalid_mask or endless_wait;
 *                 from a GPU, also wild_address, null_pointer or misaligned
 *   "frames", "kernel", "thread", "block"    where, and by whom; or "call", a library's function
 *   "action"      read, write or atomic, of "size" bytes in "space" global or shared;
 *                 for a wait, barrier or warp, with the "mask" or the "blocks" that it waits for
 *   "allocation"  "made_by", "size", the "offset" of the access, "name", "frames", and "freed"
 *   "other"       the second thread's "action", "thread", "block" and "frames"
 *   "launch"      the "frames" of the launch
 *   "fatal"       the program was ended there, so its exit status says nothing
 *   "count"       how often it happened
 * An event with the "pid" and "id" of an earlier one replaces it, or without "kind", its count.
 */
#ifndef REPORT_FAILURE_CHECK_H
#define REPORT_FAILURE_CHECK_H

#include "base/buf.h"
#include "base/json.h"

/* Appends one paragraph for each kind and line in `events`, the first line of each a summary. */
void check_report(const json_t *events, struct buf *out);

#endif
