/* The name that a cell has in compiled text. */
#include "source/cell/cell_name.h"

#include "base/hash.h"

#include <stdio.h>
#include <string.h>

struct cell_name cell_name_of(const char *content)
{
    struct cell_name name;

    snprintf(name.text, sizeof name.text, CELL_NAME_PREFIX "%.*s", CELL_NAME_DIGITS,
             hash_of(content, strlen(content)).hex);
    return name;
}

const char *cell_name_find(const char *text)
{
    for (; (text = strstr(text, CELL_NAME_PREFIX)); text++)
        if (strspn(text + strlen(CELL_NAME_PREFIX), "0123456789abcdef") == CELL_NAME_DIGITS)
            return text;
    return NULL;
}
