/*
 * As much of C++'s grammar as the rewriter needs, read from tokens with no knowledge of types.
 * Indices are into `tokens`, and `tokens->count` stands for "none". Accepts any tokens.
 */
#ifndef DEVICE_CPU_REWRITE_LAUNCH_SYNTAX_H
#define DEVICE_CPU_REWRITE_LAUNCH_SYNTAX_H

#include "source/cxx/lexer.h"

struct cpu_declaration {
    bool is_function;  /* or a lambda */
    size_t first;      /* of the run of words that the qualifier stands in */
    size_t name;       /* of the function or the first variable */
    size_t parameters; /* a function's opening parenthesis */
    size_t body;       /* a function's opening brace */
    size_t end;        /* the body's closing brace, or the semicolon */
};

/* Reads the declaration in which a qualifier such as __device__ stands. */
struct cpu_declaration cpu_syntax_declaration(const struct tokens *tokens, size_t qualifier);

/* Whether `word` stands among the declaration's specifiers. */
bool cpu_syntax_has(const struct tokens *tokens, const struct cpu_declaration *declaration,
                    const char *word);

/* The name of the variable that is declared after the one named at `name`. */
size_t cpu_syntax_next_variable(const struct tokens *tokens, size_t name, size_t end);

struct cpu_parameter {
    size_t name; /* where there is none, the token before which one would stand */
    bool is_named;
    bool is_pack;
    size_t end; /* the comma, or `close` */
};

/* Reads the parameter that starts at `first`, in a list that ends at `close`. */
struct cpu_parameter cpu_syntax_parameter(const struct tokens *tokens, size_t first, size_t close);

/* The first token of the expression that names the kernel before the <<< at `launch`. */
size_t cpu_syntax_callee(const struct tokens *tokens, size_t launch);

/* The first token of the >>> that closes the <<< at `launch` and has arguments after it. */
size_t cpu_syntax_launch_closer(const struct tokens *tokens, size_t launch);

/* The parenthesis that ends the head of the `for` at `keyword`, if that is not a range-for, and its
   body holds an `if` and no barrier: a loop in which some lanes could run ahead of others. */
size_t cpu_syntax_divergent_loop(const struct tokens *tokens, size_t keyword);

#endif
