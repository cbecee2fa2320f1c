/*
 * Links cells to one another. The system's loader would choose a name's oldest definition, and
 * here the newest counts, also for code that was loaded before it.
 */
#ifndef JC_LIVE_SYMBOLS_H
#define JC_LIVE_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct jc_symbol;

enum { JC_JUMP_BYTES = 16 };

/* One module's function or object. It must not move. */
struct jc_definition {
    struct jc_symbol *symbol;
    char *address;
    bool is_function;
    bool is_diverted; /* it starts with a jump to a newer form, in place of `entry` */
    char entry[JC_JUMP_BYTES];
};

/* NULL if nothing of that name is defined. */
struct jc_symbol *jc_symbols_find(const char *name);
struct jc_symbol *jc_symbols_add(const char *name);

/* Makes it the one that its name means. */
void jc_symbols_define(struct jc_definition *definition);

/* From now on the word at `slot` holds the symbol's address, plus `addend`. */
void jc_symbols_refer(struct jc_symbol *symbol, uintptr_t *slot, intptr_t addend,
                      bool is_read_only);

/* Writes that word once. */
void jc_symbols_write(uintptr_t *slot, uintptr_t value, bool is_read_only);

#endif
