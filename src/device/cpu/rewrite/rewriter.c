/* The state of one pass over the text. */
#include "device/cpu/rewrite/rewriter.h"

#include <stdlib.h>

void rewriter_fail(struct rewriter *rewriter, size_t index, const char *message)
{
    char *file = token_editor_file(&rewriter->text, index);

    if (!rewriter->failed)
        buf_addf(rewriter->errors, "%s:%d: error: %s\n", file,
                 token_editor_line(&rewriter->text, index), message);
    rewriter->failed = true;
    free(file);
}

void rewriter_replace(struct rewriter *rewriter, size_t index, const char *replacement)
{
    token_editor_replace(&rewriter->text, index, index, replacement);
}
