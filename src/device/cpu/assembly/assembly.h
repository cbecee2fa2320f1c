/* Reads the assembly that g++ writes for x86-64 or arm64: its symbols, and which uses which. */
#ifndef DEVICE_CPU_ASSEMBLY_ASSEMBLY_H
#define DEVICE_CPU_ASSEMBLY_ASSEMBLY_H

#include "base/strv.h"

enum storage { STORAGE_CODE, STORAGE_READ_ONLY, STORAGE_WRITABLE, STORAGE_THREAD, STORAGE_STARTUP };

struct source_line {
    size_t file; /* its number in the assembly */
    int line;    /* 0 if unknown */
};

struct symbol_use {
    struct symbol *symbol;
    struct source_line where;
};

struct symbol {
    char *name;
    bool is_defined, is_global, is_protected, is_kernel;
    bool names_group; /* a COMDAT group goes by this name */
    bool may_wait;    /* see returns.h */
    enum storage storage;
    size_t size; /* of a variable */
    struct source_line where;
    struct symbol_use *uses;
    size_t use_count;
    char *new_name;   /* if set, what assembly_write_line() calls it; owned */
    unsigned visited; /* for whoever walks the uses */
    size_t variable;  /* its number among a module's variables, counted from 1; or 0 */
};

enum line_kind {
    LINE_OTHER,
    LINE_SECTION,
    LINE_DECLARATION, /* .globl, .type, .size and the like */
    LINE_LABEL,
    LINE_COMMON, /* .comm, which defines zeroed storage */
    LINE_DATA,
    LINE_INSTRUCTION,
    LINE_KERNEL_MARK,
};

struct assembly_line {
    const char *text;
    enum line_kind kind;
    enum storage storage;   /* of the section that it lies in */
    struct symbol *subject; /* what it declares, labels or is part of; may be NULL */
};

struct assembly {
    char *text;
    struct assembly_line *lines;
    size_t line_count;
    struct symbol **symbols; /* in order of appearance */
    size_t symbol_count;
    struct symbol **buckets;
    size_t bucket_count;
    char **files; /* by number; may have gaps */
    size_t file_count;
};

/* Takes over `text`. */
void assembly_read(struct assembly *assembly, char *text);
void assembly_release(struct assembly *assembly);

/* NULL if the assembly never mentions it. */
struct symbol *assembly_find(const struct assembly *assembly, const char *name);

/* "" if unknown. */
const char *assembly_file(const struct assembly *assembly, struct source_line where);

/* Appends the line and a newline, with every symbol that has a new name under that name. */
void assembly_write_line(const struct assembly *assembly, const struct assembly_line *line,
                         struct buf *out);

/* Whether the line calls a function whose name starts with `prefix`. */
bool assembly_line_calls(const struct assembly_line *line, const char *prefix);

/* Appends an instruction that jumps to `target`. */
void assembly_write_jump(const char *target, struct buf *out);

#endif
