/*
 * The instructions that the CPU device runs. Each row of the tables is one form of an instruction.
 *
 * `pattern` is groups, of which the first is the instruction's name and the others its modifiers:
 *
 *     group = [ LABEL ":" ] choice { "," choice } [ "?" ]      choice = word [ "(" meaning ")" ]
 *
 * Modifiers may come in any order, except for the types, whose labels are T, U, V and W. Every
 * modifier must fall in a group. S labels the state space, and N a vector's length.
 *
 * `operands` has a word for each operand; one that ends in "?" may be left out, and then is 0:
 *
 *     T, u32, pred   a value of a labelled or a named type; 2T is twice as wide as T
 *     T*N, b32*4     a vector, as one integer with its first element lowest
 *     f64[4]         a longer one, as a list of initializers; as a result, an array
 *     T*             a value that may be written as a list of its parts
 *     []             an address in the state space, as a char *
 *     =T, =T|pred    the result, and a second one that may be left out
 *
 * `code` is C++: statements if it ends in ";", or else the value of the result. Signed values are
 * extended to 64 signed bits and the others to 64 unsigned ones, and a result is cut to its type.
 *
 *     $0 to $5   the operands                 $p   the second result
 *     $A to $Z   a choice's meaning, which is JC_PTX_word unless it has one; 0 if none was made
 *     $w         the bits of T                $s   whether T is signed
 *     $n         the vector's length, or 1    $t   the unsigned type that holds $n of T
 *     $i         the carry flag, to read      $o   the carry flag, to set
 */
#ifndef DEVICE_CPU_PTX_FORM_H
#define DEVICE_CPU_PTX_FORM_H

#include <stdbool.h>
#include <stddef.h>

struct ptx_form {
    const char *pattern, *operands, *code;
};

/* Each ends with a row of NULLs. */
extern const struct ptx_form ptx_integer_forms[], ptx_real_forms[], ptx_memory_forms[],
    ptx_thread_forms[];

struct ptx_span {
    const char *text; /* NULL if there is none */
    size_t length;
};

struct ptx_choice {
    struct ptx_span word, meaning;
};

struct ptx_match {
    const struct ptx_form *form;
    size_t table;
    struct ptx_choice choices['Z' - 'A' + 1]; /* by label */
};

/* Moves a match, zeroed at first, to the next form that an instruction's name and modifiers fit. */
bool ptx_form_next(struct ptx_match *match, const char *instruction);

/* The value of a special register such as %laneid, as C++; or NULL. */
const char *ptx_form_special_register(const char *name);

#endif
