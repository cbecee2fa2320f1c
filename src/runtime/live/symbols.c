/* The table of names, the words that refer to them, and the jumps from old bodies to new. */
#include "live/symbols.h"

#include "live/variables.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct reference {
    struct reference *next;
    uintptr_t *slot;
    intptr_t addend;
    bool is_read_only;
};

struct jc_symbol {
    char *name;
    struct jc_definition *newest;
    struct reference *references;
};

static void *tree;

static int compare(const void *left, const void *right)
{
    return strcmp(((const struct jc_symbol *)left)->name, ((const struct jc_symbol *)right)->name);
}

static struct jc_symbol *look_up(const char *name)
{
    struct jc_symbol **found = tfind(&(struct jc_symbol){.name = (char *)name}, &tree, compare);

    return found ? *found : NULL;
}

struct jc_symbol *jc_symbols_find(const char *name)
{
    struct jc_symbol *symbol = look_up(name);

    return symbol && symbol->newest ? symbol : NULL;
}

struct jc_symbol *jc_symbols_add(const char *name)
{
    struct jc_symbol *symbol = look_up(name);

    if (symbol)
        return symbol;
    symbol = calloc(1, sizeof *symbol);
    if (!symbol || !(symbol->name = strdup(name)) || !tsearch(symbol, &tree, compare))
        abort();
    return symbol;
}

static void overwrite(char *address, const void *bytes, size_t size, int protection)
{
    char *page = (char *)((uintptr_t)address & ~((uintptr_t)getpagesize() - 1));
    size_t span = (size_t)(address - page) + size;

    if (mprotect(page, span, protection | PROT_WRITE) != 0)
        return;
    memcpy(address, bytes, size);
    mprotect(page, span, protection);
    __builtin___clear_cache(address, address + size);
}

void jc_symbols_write(uintptr_t *slot, uintptr_t value, bool is_read_only)
{
    if (*slot != value && is_read_only)
        overwrite((char *)slot, &value, sizeof value, PROT_READ);
    else if (*slot != value)
        *slot = value;
}

/* Functions are built aligned to JC_JUMP_BYTES, so the jump ends before the next one starts. */
static void divert(struct jc_definition *old, const char *target)
{
#if defined(__x86_64__)
    /* jmp *2(%rip) */
    unsigned char jump[JC_JUMP_BYTES] = {0xff, 0x25, 2};
#else
    /* ldr x16, .+8; br x16 */
    unsigned char jump[JC_JUMP_BYTES] = {0x50, 0, 0, 0x58, 0, 2, 0x1f, 0xd6};
#endif

    if ((uintptr_t)old->address % JC_JUMP_BYTES != 0)
        return;
    memcpy(jump + JC_JUMP_BYTES - sizeof target, &target, sizeof target);
    memcpy(old->entry, old->address, JC_JUMP_BYTES);
    overwrite(old->address, jump, JC_JUMP_BYTES, PROT_READ | PROT_EXEC);
    old->is_diverted = true;
}

void jc_symbols_define(struct jc_definition *definition)
{
    struct jc_symbol *symbol = definition->symbol;
    struct jc_definition *old = symbol->newest;

    if (old == definition)
        return;
    symbol->newest = definition;
    if (definition->is_diverted)
        overwrite(definition->address, definition->entry, JC_JUMP_BYTES, PROT_READ | PROT_EXEC);
    definition->is_diverted = false;
    if (!old)
        return;
    /* A word that no longer holds the old address is a variable that has been assigned. */
    for (const struct reference *each = symbol->references; each; each = each->next)
        if (*each->slot == (uintptr_t)old->address + each->addend)
            jc_symbols_write(each->slot, (uintptr_t)definition->address + each->addend,
                             each->is_read_only);
    if (old->is_function && definition->is_function) {
        divert(old, definition->address);
        /* To the CUDA runtime a kernel's address is its name, and no jump is followed. */
        jc_variables_redirect((uintptr_t)old->address, 1, (uintptr_t)definition->address);
    }
}

void jc_symbols_refer(struct jc_symbol *symbol, uintptr_t *slot, intptr_t addend, bool is_read_only)
{
    struct reference *reference = malloc(sizeof *reference);

    if (!reference)
        abort();
    *reference = (struct reference){symbol->references, slot, addend, is_read_only};
    symbol->references = reference;
    jc_symbols_write(slot, (uintptr_t)symbol->newest->address + addend, is_read_only);
}
