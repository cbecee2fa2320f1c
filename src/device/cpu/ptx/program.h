/* The text of one asm statement, read as registers and instructions. Knows no instruction. */
#ifndef DEVICE_CPU_PTX_PROGRAM_H
#define DEVICE_CPU_PTX_PROGRAM_H

#include "base/buf.h"
#include "base/strv.h"

#include <stdint.h>

enum { PTX_MOST_OPERANDS = 6, PTX_LONGEST_LIST = 8 };

/* An operand of the asm statement: `[name] "=r"(expression)`. */
struct ptx_binding {
    const char *name; /* or NULL */
    char letter;      /* of its constraint */
    bool is_output;
    const char *expression;
};

struct ptx_statement {
    const char *text;
    struct ptx_binding *bindings;
    size_t binding_count;
    bool stays_in_place; /* it is volatile or clobbers memory, so no access may move across it */
    size_t number;       /* unique in its function */
};

struct ptx_register {
    char *name;
    unsigned bits; /* 1 for a predicate */
    int depth;     /* of its braces */
    bool is_visible;
    unsigned slot; /* where the thread keeps it between statements; 0 if it lives in one */
};

/* Registers outlast a statement unless braces end them. Zeroed at the start of a file. */
struct ptx_scope {
    struct ptx_register *registers;
    size_t count;
    int depth;
    unsigned last_slot;
};

enum ptx_value_kind { PTX_BINDING, PTX_REGISTER, PTX_INTEGER, PTX_REAL, PTX_NAME, PTX_SINK };

struct ptx_value {
    enum ptx_value_kind kind;
    bool is_negated;
    size_t index;     /* of a binding or a register */
    const char *text; /* a name; or an integer as C++, in which binding N is jc_bN */
    uint64_t bits;    /* of a real, which is a double unless `is_single` */
    bool is_single;
};

/* `a`, `{a, b}`, `a|b` and `[a+b]`. */
enum ptx_shape { PTX_SCALAR, PTX_LIST, PTX_PAIR, PTX_ADDRESS };

struct ptx_operand {
    enum ptx_shape shape;
    size_t count;
    struct ptx_value values[PTX_LONGEST_LIST];
};

struct ptx_instruction {
    const char *name; /* with its modifiers */
    bool is_label, is_guarded;
    struct ptx_value guard;
    size_t block; /* the braces around it */
    struct ptx_operand *operands;
    size_t operand_count;
};

struct ptx_program {
    struct ptx_instruction *instructions;
    size_t count;
    size_t *outer_blocks; /* for each block; block 0 is the statement, and lies in itself */
    size_t block_count;
    struct strv texts;
};

/* Fills a zeroed `program`. On failure `refused` says what was not understood. */
bool ptx_program_read(struct ptx_program *program, const struct ptx_statement *statement,
                      struct ptx_scope *scope, struct buf *refused);
void ptx_program_release(struct ptx_program *program);

/* The label that a branch means, or NULL. */
const struct ptx_instruction *ptx_program_label(const struct ptx_program *program,
                                                const struct ptx_instruction *branch);

/* After each statement: forgets the registers whose braces have closed. */
void ptx_scope_prune(struct ptx_scope *scope);
/* After each function. Slots stay unique in the file, since one function may call another. */
void ptx_scope_clear(struct ptx_scope *scope);

#endif
