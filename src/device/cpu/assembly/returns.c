/* Turns returns into jumps in functions during which other threads may run. */
#include "device/cpu/assembly/returns.h"

#include "base/text.h"

/* A kernel's own function only launches it. */
static bool uses_wait(const struct symbol *function)
{
    for (size_t i = 0; i < function->use_count; i++)
        if (function->uses[i].symbol->may_wait)
            return !function->is_kernel;
    return false;
}

void returns_find_waits(const struct assembly *device)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < device->symbol_count; i++) {
            struct symbol *symbol = device->symbols[i];

            if (!symbol->may_wait && (text_starts(symbol->name, "jc_relay_") || uses_wait(symbol)))
                has_grown = symbol->may_wait = true;
        }
    }
}

/* Only x86-64 has relays. Each changes %r11, so no caller keeps a value there. */
bool returns_write_jump(const struct assembly_line *line, struct buf *out)
{
    if (!line->subject || !line->subject->may_wait || !text_equal(line->text, "\tret"))
        return false;
    buf_adds(out, "\tpopq %r11\n\tjmp *%r11\n");
    return true;
}
