/* Vector clocks for the streams and the host. */
#include "cpu/check/timeline.h"

static struct jc_moment tracks[JC_TRACKS], blocking_tracks, host;
static uint64_t last_number;

static void join(struct jc_moment *into, const struct jc_moment *other)
{
    for (int i = 0; i < JC_TRACKS; i++)
        if (other->finished[i] > into->finished[i])
            into->finished[i] = other->finished[i];
}

struct jc_moment jc_timeline_end_of(struct jc_track track)
{
    struct jc_moment end = tracks[track.number];

    if (track.number == JC_LEGACY_TRACK)
        join(&end, &blocking_tracks);
    else if (track.is_blocking)
        join(&end, &tracks[JC_LEGACY_TRACK]);
    return end;
}

void jc_timeline_hold_track(struct jc_track track, const struct jc_moment *moment)
{
    join(&tracks[track.number], moment);
    if (track.is_blocking)
        join(&blocking_tracks, moment);
}

struct jc_step jc_timeline_add(struct jc_track track)
{
    struct jc_moment end = jc_timeline_end_of(track);

    end.finished[track.number] = ++last_number;
    jc_timeline_hold_track(track, &end);
    return (struct jc_step){track.number, last_number};
}

void jc_timeline_hold_host(const struct jc_moment *moment)
{
    if (moment)
        join(&host, moment);
    for (int i = 0; !moment && i < JC_TRACKS; i++)
        host.finished[i] = last_number;
}

bool jc_timeline_is_before_track(struct jc_step step, struct jc_track track)
{
    return tracks[track.number].finished[step.track] >= step.number ||
           jc_timeline_is_before_host(step);
}

bool jc_timeline_is_before_host(struct jc_step step)
{
    return host.finished[step.track] >= step.number;
}
