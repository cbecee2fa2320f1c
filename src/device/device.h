/*
 * What a device is: one table of operations, which its folder fills in. Nothing else asks which
 * device it has. Where they differ in a new way, the table gets a new member.
 */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "compile/source_scan.h"
#include "compile/spec.h"
#include "debug/debuggee.h"
#include "events/place.h"
#include "report/layout/excerpt.h"
#include "report/profile/timing.h"
#include "run/replay.h"
#include "run/runner.h"
#include "toolchain/arch.h"

/* A device as it was chosen on a probed machine, which it borrows from. */
struct target {
    const struct device *device;
    const struct machine *machine;
    int gpu_index;       /* the N of gpu:N, or -1 */
    struct error reason; /* why no GPU can be used; empty if one can, or if none was wanted */
    struct arch_context archs;
};

/* The GPU that it uses, counted among those that the driver shows. */
static inline size_t target_gpu(const struct target *target)
{
    return target->gpu_index > 0 ? (size_t)target->gpu_index : 0;
}

/* One try at a build. */
struct build_job {
    const struct workspace *workspace;
    const struct machine *machine;
    const struct build_spec *spec;
    struct warm_pool *warm_pool; /* NULL in a process that builds once, and so prepares nothing */
    struct precompiled *precompiled; /* likewise */
};

/* What is known to stand between a program and its run. Each message may be empty. */
struct obstacles {
    struct error no_hardware; /* the cause of any error that says there is no device */
    struct error wrong_arch;  /* likewise, of any that says the code does not fit it */
    struct error fatal;       /* why it cannot even start */
};

/* A run under --check. */
struct checked_run {
    struct loop *loop;
    struct runner *runner;
    const struct run_plan *plan; /* its output is the replay's */
    struct replay *replay;
    const char *tool; /* the TOOL of --check=TOOL, or NULL */
    place_annotator *annotate;
    void *context;
    struct error problem; /* set if the checking could not be done */
    bool leaves_gaps;     /* set if it was, and further runs would see more */
};

/* Kernels that Python launches by itself. The caller fills in the first group. */
struct kernels_build {
    const struct workspace *workspace;
    struct nvrtc *nvrtc;
    const char *source;
    const struct flags *flags;  /* they have been resolved */
    const struct set *includes; /* each after its opening " or < */
    const struct strv *kernels; /* an expression for the address of each */

    struct buf image;
    json_t *symbols; /* for each of those */
    bool has_warnings;
};

/* A run under --hotspots that has ended. */
struct hotspot_run {
    struct loop *loop;
    json_t *events;     /* their stacks have been resolved */
    const char *folder; /* the workspace's scratch folder */
    place_annotator *annotate;
    void *context;
    struct excerpt_reader reader;
    /* Optional: the new events of an unseen run, or NULL. NAME=value replaces the plan's value. */
    json_t *(*run_again)(struct hotspot_run *run, const char *variable);
    struct error why_none; /* may be set if there is nothing to show */
};

enum profile_detail { PROFILE_TIMES, PROFILE_ACCESSES, PROFILE_LINES };

enum profiler_access {
    PROFILER_READY,
    PROFILER_UNUSABLE, /* it is missing, or lacks permission */
    PROFILER_NEEDS_GPU,
};

/* A member that is marked optional may be NULL. */
struct device {
    const char *name;   /* as --device and a profile's events spell it */
    const char *title;  /* for a sentence: "built for ..." */
    const char *caveat; /* optional: a sentence for whoever is about to use it */
    /* Appends where cells run, for %device. */
    void (*describe)(const struct target *target, struct buf *out);
    /* Optional: appends lines on the optional parts that it has found or lacks, for `doctor`. */
    void (*describe_needs)(struct buf *out);

    /* Building. One that builds without nvcc has nvcc judge the code too, where there is one. */
    bool builds_with_nvcc;
    const char *const *object_marks; /* an object that holds one of these is for this device */
    /* Optional: false, with the reason, if the machine lacks a tool. */
    bool (*can_build)(const struct machine *machine, struct buf *why_not);
    /* Optional: why it cannot use that compiler, or NULL. Without this, -ccbin is left to nvcc. */
    const char *(*why_not_compiler)(const struct host_compiler *compiler);
    /* Optional: appends what its products depend on, beyond the spec and the tools. */
    void (*add_cache_key)(struct buf *key);
    void (*build)(const struct build_job *job, struct build_result *result);

    /* Running. Optional: fills in zeroed obstacles, for a build with these resolved flags. */
    void (*foresee)(const struct target *target, const struct flags *flags,
                    struct obstacles *obstacles);
    bool shares_cores; /* with compilers, which would then slow a run that is being timed */
    /* Adds whatever any run of that build needs. */
    void (*plan_run)(const struct target *target, const struct build_spec *spec,
                     const struct source_scan *scan, struct run_plan *plan);
    /* Optional, together: whether programs may run in the loader, and with a context made ahead. */
    bool (*may_load)(void);
    bool (*wants_context)(const struct target *target, const struct source_scan *scan);

    /* Live notebooks. The first is optional. The job's spec is that of any module. */
    void (*add_live_flags)(const struct target *target, struct flags *added);
    enum tool_result (*link_live_program)(const struct build_job *job, const char *output,
                                          struct buf *messages);

    /* Calls from Python. Without the first, they go to a live process of their own. */
    bool loads_into_python;
    /* Optional: a quicker build of device code alone. It says nothing, and may decline. */
    bool (*build_kernels)(const struct target *target, struct kernels_build *build);

    /* --check. All optional: without them, the checks are what the spec has had built in. */
    void (*add_check_flags)(const struct target *target, const struct flags *given,
                            struct flags *added);
    bool (*can_check)(const struct target *target, bool is_profiled_too, struct error *why_not);
    void (*run_checked)(const struct target *target, struct checked_run *run,
                        struct ending *ending);
    /* After a run that `leaves_gaps`: unseen ones, for races and perhaps for unwritten memory. */
    void (*check_further)(const struct target *target, struct checked_run *run,
                          bool seeks_unwritten, struct ending *ending);

    /* --profile and --timeit. The first two are optional. */
    void (*add_profile_flags)(struct flags *added);
    const char *unchecked_profile_note;
    /* Adds the variables that make its programs send a profile. */
    enum tool_result (*add_profiler)(const struct workspace *workspace,
                                     const struct machine *machine, enum profile_detail detail,
                                     struct strv *env, struct buf *messages);
    /* Optional: why no run there can have a profile, or NULL. */
    const char *(*why_no_profile)(const struct target *target);
    /* The events' names have been demangled. */
    void (*report_profile)(const struct target *target, const struct profile *profile,
                           const json_t *events, struct view *view);
    void (*report_times)(const struct target *target, struct timing *timing, struct view *view);

    /* --hotspots, whose runs have PROFILE_LINES. The first may refuse. */
    bool (*prepare_hotspots)(const struct target *target, const struct flags *given,
                             enum check_level checks, struct flags *added, struct error *why_not);
    void (*report_hotspots)(const struct target *target, struct hotspot_run *run,
                            struct view *view);
    /* Whether NVIDIA's ncu or nsys can watch a run. `why_not` is set for PROFILER_UNUSABLE. */
    enum profiler_access (*can_use_profiler)(const struct target *target, const char *name,
                                             struct error *why_not);

    /* The debugger. The first returns its path, or NULL with its name and how to get it. */
    char *(*find_debugger)(const struct machine *machine, struct buf *missing);
    void (*add_debug_flags)(struct flags *added); /* optional: beyond -g and -G */
    const struct thread_control *thread_control;
};

#endif
