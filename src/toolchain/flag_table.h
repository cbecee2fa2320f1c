/* nvcc's options by name. A test holds this table to the help of the nvcc that is installed. */
#ifndef TOOLCHAIN_FLAG_TABLE_H
#define TOOLCHAIN_FLAG_TABLE_H

#include <stddef.h>

enum value_rule {
    SWITCH,     /* takes no value */
    LAST_WINS,  /* nvcc complains of a second value, so the later replaces the earlier */
    REPEATABLE, /* every value counts */
};

struct known_option {
    const char *name;
    const char *long_name; /* NULL where it is the same */
    enum value_rule rule;
};

extern const struct known_option flag_table[];
extern const size_t flag_table_count;

#endif
