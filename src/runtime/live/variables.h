/* Where each of the notebook's variables lies. The kernel has their names, and numbers them. */
#ifndef JC_LIVE_VARIABLES_H
#define JC_LIVE_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* As include/jc_live.h declares it. */
struct jc_kept {
    char *address; /* NULL for a number that has no variable */
    size_t size;
    const char *type;
    void (*destroy)(void *address, size_t size);
    bool is_reference, is_plain, may_point, is_const;
};

/* By number. It is not on the heap, which a cell may have damaged. */
extern struct jc_kept *jc_variables;
extern long jc_variable_count;

bool jc_variables_open(void);

/* By a number in a request; NULL if there is none. */
struct jc_kept *jc_variables_find(const char *number);

/* That of the variable which the request puts in that slot. */
void *jc_live_address(int slot);

/* Its words that could be pointers. A reference has none, since its object may be gone. */
size_t jc_variables_words(const struct jc_kept *variable, uintptr_t **words);

/* Makes the pointers and references into [old, old + size) in the notebook's variables point to the
 * new place. */
void jc_variables_redirect(uintptr_t old, size_t size, uintptr_t moved);

/* Sends the values of those that the request says to note, and sets those that it says to. */
void jc_variables_exchange_values(void);

/* Runs the destructors of those that the request names. */
void jc_variables_destroy(void);

/* Around a replay, which is to leave the plain ones as they were. */
void jc_variables_hold(void);
void jc_variables_release(void);

#endif
