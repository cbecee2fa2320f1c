/* The commands that nvcc would run for one source and one arch, as --dryrun prints them. */
#ifndef DEVICE_GPU_STAGED_PLAN_H
#define DEVICE_GPU_STAGED_PLAN_H

#include "process/tool.h"

/* nvcc is asked about a source of this name, so its intermediate files are named after it. */
#define PLAN_SOURCE "unit.cu"
#define PLAN_OBJECT "unit.o"
#define PLAN_MODULE_ID "unit.module_id"
#define PLAN_HOST_CODE "unit.cudafe1.cpp"
#define PLAN_STUB "unit.cudafe1.stub.c"
#define PLAN_PROGRAM "unit.out"

enum side { SIDE_HOST, SIDE_DEVICE, SIDE_COUNT };

/* In nvcc's order. */
enum stage {
    STAGE_PREPROCESS_HOST,
    STAGE_TRANSLATE_HOST, /* cudafe++ */
    STAGE_PREPROCESS_DEVICE,
    STAGE_TRANSLATE_DEVICE, /* cicc */
    STAGE_ASSEMBLE,         /* ptxas; there is none for a virtual arch */
    STAGE_PACK,             /* fatbinary */
    STAGE_COMPILE,
    /* Only for a program. */
    STAGE_DEVICE_LINK,
    STAGE_DEVICE_LINK_PACK,
    STAGE_DEVICE_LINK_COMPILE,
    STAGE_LINK,
    STAGE_COUNT,
};

#define STAGE_PREPROCESS(side)                                                                     \
    ((side) == SIDE_HOST ? STAGE_PREPROCESS_HOST : STAGE_PREPROCESS_DEVICE)
#define STAGE_TRANSLATE(side) ((side) == SIDE_HOST ? STAGE_TRANSLATE_HOST : STAGE_TRANSLATE_DEVICE)

struct plan {
    char *folder; /* that nvcc was asked about */
    struct strv commands[STAGE_COUNT];
    struct strv env;
    struct buf warnings; /* nvcc's own */
};

/* False if it is not of the shape above. Release the plan either way. */
bool plan_read(struct plan *plan, const char *dry_run, const char *folder);
void plan_release(struct plan *plan);

/* Fills in the tool to run that stage with its files in `folder`. */
void plan_fill(const struct plan *plan, enum stage stage, const char *folder, struct tool *tool);

/* The word of the command that ends so, to read or replace; or NULL. */
char **plan_word(const struct strv *command, const char *ending);
/* The file that a front end's command reads, or that a preprocessor's writes. */
char **plan_preprocessed(const struct strv *command);
void plan_drop_word(struct strv *command, const char *ending);

#endif
