/*
 * The stack that cells run on. It is never unwound: each cell starts below the frames of those
 * before it, whose variables stay where they are.
 */
#ifndef JC_LIVE_FRAMES_H
#define JC_LIVE_FRAMES_H

#include <stdbool.h>
#include <stddef.h>

/* It grows down from `top`. What lies from `floor` up is kept. */
struct jc_frames {
    char *start, *floor, *top;
};

extern struct jc_frames jc_frames;

/* With the same addresses as an earlier process had, unless `earlier` is NULL. */
bool jc_frames_open(const struct jc_frames *earlier);

/* Makes as much usable below the floor as a process's own stack has. NULL if it is used up. */
char *jc_frames_make_room(void);

/* Lowers the floor to that frame of the running cell. */
void jc_frames_keep_above(char *frame);

/* Lowers the floor for one more object. NULL if it is used up. */
char *jc_frames_take(size_t size, size_t alignment);

/* Gives back the pages between that address and the floor. */
void jc_frames_tidy(char *bottom);

#endif
