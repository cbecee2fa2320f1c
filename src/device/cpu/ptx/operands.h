/* Writes the operands of instructions as C++, and notes what is done to each variable. */
#ifndef DEVICE_CPU_PTX_OPERANDS_H
#define DEVICE_CPU_PTX_OPERANDS_H

#include "device/cpu/ptx/program.h"
#include "device/cpu/ptx/types.h"

struct ptx_use {
    bool is_written;
    bool is_surely_written; /* on every path to here */
    bool needs_old_value;   /* it is read before that */
};

/* Binding N is the variable jc_bN, and register N is jc_rN. */
struct ptx_variables {
    const struct ptx_statement *statement;
    const struct ptx_scope *scope;
    struct ptx_use *bindings, *registers;
    struct ptx_use carry;
    bool may_be_skipped; /* the instruction that is being written */
};

/* What a form asks an operand to be: `count` values of a type, packed into one integer. */
struct ptx_slot {
    struct ptx_type type;
    unsigned count;
    bool is_array;     /* and not packed: a list of initializers, or an array of results */
    bool may_be_split; /* into a list of any length */
};

/* The size of the register that a constraint's letter asks for; 0 if it is none of PTX's. */
unsigned ptx_operands_binding_bits(char letter);

void ptx_operands_note_read(struct ptx_use *use);
void ptx_operands_note_write(const struct ptx_variables *variables, struct ptx_use *use);

/* Each appends to `out`, and returns false if the operand does not fit. */
bool ptx_operands_read(struct ptx_variables *variables, const struct ptx_operand *operand,
                       struct ptx_slot slot, struct buf *out);
bool ptx_operands_address(struct ptx_variables *variables, const struct ptx_operand *operand,
                          bool is_shared, struct buf *out);
/* Statements that assign the variable `source` to the operand. */
bool ptx_operands_write(struct ptx_variables *variables, const struct ptx_operand *operand,
                        struct ptx_slot slot, const char *source, struct buf *out);

#endif
