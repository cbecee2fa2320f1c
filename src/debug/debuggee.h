/* A program under the debugger: what this folder's files and the devices share. */
#ifndef DEBUG_DEBUGGEE_H
#define DEBUG_DEBUGGEE_H

#include "base/set.h"
#include "debug/gdb.h"
#include "debug/sources.h"
#include "events/log.h"
#include "events/place.h"
#include "frontend/output.h"
#include "runtime/common/debug_page.h"

struct debuggee;

/* What a device makes of a stop of gdb's. */
enum sighting {
    SIGHTING_HOST, /* it is none of the device's business */
    SIGHTING_SHOW, /* the device has filled in the debuggee's `stop` */
    SIGHTING_STEP, /* likewise, for the step that is under way to judge */
    SIGHTING_PASS, /* the program is to go on. The device sees that a step of the host's comes back
                    */
};

struct lane {
    enum jc_lane_state state;
    int line;
    char *value; /* NULL where it has none */
};

/* How a device's threads are told apart. */
struct thread_control {
    enum sighting (*examine)(struct debuggee *debuggee, const json_t *record);
    /* Does its part of a step, and returns the step that is left for gdb. */
    enum jc_debug_step (*begin_step)(struct debuggee *debuggee, enum jc_debug_step step);
    /* Fills in zeroed lanes with a local of the selected frame, and leaves that selected. */
    void (*read_lanes)(struct debuggee *debuggee, const json_t *frame, const char *name,
                       struct lane lanes[JC_DEBUG_LANES]);
    /* Optional: the qualifier without which host code would read device memory as zeros. */
    const char *device_memory;
    const char *const *settings; /* optional: further commands for gdb, up to a NULL */
};

/* One run as the notebook describes it. All of it is borrowed. */
struct debug_run {
    struct loop *loop;
    const char *gdb;
    const struct thread_control *control;
    struct jc_debug_index chosen;
    bool program_lives_on;
    json_t *cells; /* from each cell's name in compiled text to its "text" and "label" */
    const char *folder;
    struct output *output;
    place_annotator *annotate;
    /* Appends what the cell would say of the event, and returns it resolved; or NULL if nothing. */
    json_t *(*word_event)(void *context, const json_t *event, struct buf *words);
    void *context;
};

struct stop {
    const char *reason; /* the protocol's word */
    struct buf problem;
    const char *doubt; /* optional: why its variables may not be what they seem */
    /*
     * The user's frames, the innermost first: "function", "file", "line", and perhaps the "path" of
     * a file. One that gdb can show has its "level".
     */
    json_t *frames;
    json_t *stack; /* all frames, as gdb lists them */
    bool is_on_device;
    struct jc_debug_index index;
    bool has_lanes;
    bool ends_line; /* a step has come round to the start of its line again */
    enum { STOP_GOES_ON, STOP_ENDS_PROGRAM, STOP_ENDS_DEVICE } sequel;
};

/* A step that gdb takes, perhaps in several parts. */
struct stepping {
    enum jc_debug_step kind;
    long host_thread;
    bool is_on_device;
    struct jc_debug_index index;
    long launch;
    int depth;
    json_t *from; /* a frame */
};

struct debuggee {
    struct debug_run run;
    struct sources *sources;
    struct gdb *gdb;
    struct jc_debug_page *page;
    struct event_log *log;
    struct stop stop;
    struct stepping step;
    long host_thread, launch; /* gdb's numbers for those that have stopped */
    bool is_pausing;
    bool knows_macros;   /* for expressions.c */
    struct set findings; /* for problems.c */
    json_t *places;      /* for stack.c */
    json_t *breakpoints; /* for breakpoints.c */
};

#endif
