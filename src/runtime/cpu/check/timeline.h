/*
 * Which work a GPU would be certain to have finished, from the view of each stream and of the host.
 * All host threads count as one, and streams beyond so many share a track, so this errs towards
 * finished. The caller keeps threads apart.
 */
#ifndef JC_CPU_CHECK_TIMELINE_H
#define JC_CPU_CHECK_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

enum { JC_TRACKS = 32, JC_LEGACY_TRACK = 0 };

/* A stream, as far as order goes. */
struct jc_track {
    unsigned number;
    bool is_blocking; /* it waits for the legacy stream, and that for it */
};

/* One piece of work. All are numbered together, from 1. */
struct jc_step {
    unsigned track;
    uint64_t number;
};

/* For each track, the last step that is finished by then. A zeroed one comes before everything. */
struct jc_moment {
    uint64_t finished[JC_TRACKS];
};

struct jc_step jc_timeline_add(struct jc_track track);

/* When all that has been put on the track is finished. */
struct jc_moment jc_timeline_end_of(struct jc_track track);

/* The track's later steps wait for the moment; or the host does. NULL stands for all work. */
void jc_timeline_hold_track(struct jc_track track, const struct jc_moment *moment);
void jc_timeline_hold_host(const struct jc_moment *moment);

bool jc_timeline_is_before_track(struct jc_step step, struct jc_track track);
bool jc_timeline_is_before_host(struct jc_step step);

#endif
