/* Makes a compiler's spelling of a type or a function read as a user would write it. */
#include "source/cxx/type_name.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* An inline namespace: ours, or one that holds a library's version or the arch it was built for. */
static bool is_inline_namespace(const char *word, size_t length)
{
    return text_among(word, length, "__cxx11 _V2 __unnamed __v1") ||
           (text_starts(word, "__") && isdigit((unsigned char)word[2])) ||
           text_starts(word, "__version_bump_") ||
           ((text_starts(word, "THRUST_") || text_starts(word, "CUB_") ||
             text_starts(word, "_V_")) &&
            (memmem(word, length, "_SM_", strlen("_SM_")) ||
             text_starts(word + length - 3, "_NS") || *word == '_'));
}

void type_name_add_plain(struct buf *out, const char *text, size_t length)
{
    for (const char *at = text, *end = text + length; at < end;) {
        size_t word = 0;

        while (at + word < end && text_is_name_byte(at[word]))
            word++;
        if (word && text_starts(at + word, "::") && is_inline_namespace(at, word))
            word += strlen("::");
        else
            buf_add(out, at, word += !word);
        at += word;
    }
}
