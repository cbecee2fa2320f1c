/* Values as the protocol's variables, and what lies within them. */
#ifndef DEBUG_VALUES_H
#define DEBUG_VALUES_H

#include "debug/debuggee.h"

/* Something that the client can open. */
struct node {
    enum { NODE_LOCALS, NODE_WARP, NODE_LANES, NODE_MEMBERS, NODE_ELEMENTS } kind;
    size_t frame;     /* in the stop's frames */
    char *expression; /* NULL for a part that only a pretty printer knows */
    char *object;     /* gdb's name for it, for NODE_MEMBERS */
    long long first, count;
};

/* Those of one stop. A zeroed value is empty. */
struct values {
    struct debuggee *debuggee;
    size_t frame; /* the one that gdb has selected */
    struct node *nodes;
    size_t count;
    long long earlier; /* references that were given out before, and are no longer valid */
    struct strv objects;
};

/* Copies the node's strings, and returns the reference by which the client asks for it. */
long long values_add_node(struct values *values, struct node node);
const struct node *values_find_node(const struct values *values, long long reference);

/* A new variable of the protocol. */
json_t *values_plain(const char *name, const char *text, long long reference);
/* Likewise, or NULL if gdb cannot read the expression. `bytes` is an unsized array's size, or -1.
 */
json_t *values_describe(struct values *values, const char *name, const char *expression,
                        long long bytes);
/* Appends what lies in a NODE_MEMBERS or a NODE_ELEMENTS. */
void values_open(struct values *values, struct node node, json_t *variables);

/* Appends gdb's text for an expression's value, in a form for people. */
void values_add_text(struct values *values, const char *expression, const char *text,
                     struct buf *out);
/* The same, after asking gdb for it. */
bool values_evaluate(struct values *values, const char *expression, struct buf *out);
/* Appends the expression, with a cast if it is a pointer that would not reach the device's memory.
 */
void values_add_reachable(struct values *values, const char *expression, struct buf *out);

/* Before the program goes on; or with no gdb, once it has. */
void values_forget(struct values *values);

#endif
