/* The options of %%cu and its relatives: one table for parsing, help and completion. */
#ifndef NOTEBOOK_STATE_OPTIONS_H
#define NOTEBOOK_STATE_OPTIONS_H

#include "compile/spec.h"
#include "report/bench/grid.h"
#include "runtime/common/debug_page.h"

/* Which magic's line it is, where they differ. */
enum options_dialect {
    OPTIONS_CU = 1,
    OPTIONS_CUDA = 2,  /* -a takes one word; --name saves a file */
    OPTIONS_GROUP = 4, /* -g names a group */
    OPTIONS_CPP = 8,
};

/* A zeroed value has no options. */
struct options {
    struct flags flags;    /* nvcc's, the arch among them */
    struct strv arguments; /* the program's */
    char *device;
    char *launcher; /* a command line, or "off" */
    double timeout;
    bool compile_only;
    bool expect_error;
    bool is_test;
    enum check_level checks;
    char *check_tool;
    char *name, *group;  /* of a file to save */
    bool also_run;       /* after saving it */
    bool is_plugin_cell; /* it sees the group "shared" */
    bool is_host_only;   /* %%cpp */
    bool timeit, profile, hotspots;
    char *profiler; /* "ncu" or "nsys"; NULL for our own */
    struct strv profiler_arguments;
    bool ptx, sass, resources;
    struct sweep_grid sweep;
    struct jc_debug_index debugged; /* --thread and --block */
    bool chooses_thread;
    bool is_aside;  /* the build is for Python or for a second opinion, and not for the debugger */
    bool runs_here; /* whatever launcher is set; so does one that is aside */
    const char *line;          /* optional: what is being parsed, before it was split; borrowed */
    const char *header_folder; /* also searched for quoted includes; borrowed */
};

struct option_entry {
    const char *name;
    const char *alias; /* or NULL */
    const char *value; /* what it takes, as help shows it; NULL for nothing */
    const char *summary;
    unsigned dialects; /* 0 for all */
    bool (*apply)(struct options *options, const char *value, struct error *err);
    size_t switch_offset; /* without `apply`: of the bool in struct options that it sets */
    const char *choices;  /* space-separated values to complete; or NULL */
};

extern const struct option_entry option_table[];
extern const size_t option_count;

/* Adds to what `options` has. */
bool options_parse(struct options *options, const struct strv *words, enum options_dialect dialect,
                   struct error *err);
bool options_parse_line(struct options *options, const char *line, enum options_dialect dialect,
                        struct error *err);

/* Refuses one that would not make a program, and an input that does not exist. */
bool options_flag_suits_cell(const struct flag *flag, struct error *err);
/* Refuses those, and unknown flags. */
bool options_check_flags(const struct machine *machine, const struct flags *flags,
                         struct error *err);

void options_list_spellings(enum options_dialect dialect, struct strv *spellings);
void options_release(struct options *options);

#endif
