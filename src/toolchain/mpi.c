/* Asks the wrapper for its command, which those of Open MPI, MPICH and their kin give for -show. */
#include "toolchain/mpi.h"

#include "base/files.h"
#include "base/text.h"
#include "source/cell/words.h"

#include <stdlib.h>
#include <string.h>

static char *find_wrapper(void)
{
    static const char *const names[] = {"mpicxx", "mpic++", "mpicc"};
    char *path = NULL;

    for (size_t i = 0; i < COUNT_OF(names) && !path; i++)
        path = path_find_program(names[i]);
    return path;
}

/* The rest, such as the optimisation that MPI itself was built with, is none of a cell's business.
 */
static void add_word(const char *word, const char *next, struct flags *flags)
{
    static const char *const spellings[][2] = {
        {"-I", "isystem"},   {"-isystem", "isystem"}, {"-D", "D"}, {"-L", "L"}, {"-l", "l"},
        {"-Wl,", "Xlinker"}, {"-Xlinker", "Xlinker"}};

    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *value = text_after(word, spellings[i][0]);

        if (value && (*value || next))
            flags_add(flags, spellings[i][1], *value ? value : next);
    }
    /* Some wrappers leave that to a compiler or a variable that only their own set-up has. */
    if (text_starts(word, "-L/")) {
        char *option = xasprintf("-rpath=%s", word + 2);

        flags_add(flags, "Xlinker", option);
        free(option);
    }
}

enum tool_result mpi_add_flags(struct loop *loop, struct flags *flags, struct buf *messages)
{
    char *wrapper = find_wrapper();
    struct strv words = STRV_INIT;
    struct tool show = {0};
    struct error unused;

    if (!wrapper)
        return TOOL_OK;
    strv_push_all(&show.argv, wrapper, "-show", NULL);

    enum tool_result result = tool_run(loop, &show);
    if (result == TOOL_FAILED)
        buf_addf(messages, "error: mpi.h needs MPI's flags, and `%s -show` has failed:\n%s",
                 wrapper, buf_text(&show.output));
    if (result == TOOL_OK)
        words_split(buf_text(&show.output), &words, &unused);
    for (size_t i = 1; i < words.count; i++)
        if (!text_equal(words.items[i - 1], "-Xlinker"))
            add_word(words.items[i], words.items[i + 1], flags);
    strv_release(&words);
    tool_release(&show);
    free(wrapper);
    return result;
}

void mpi_explain_absence(struct buf *messages)
{
    char *wrapper =
        strstr(buf_text(messages), " mpi.h: No such file") ? find_wrapper() : xstrdup("");

    if (!wrapper)
        buf_adds(
            messages,
            "There is no MPI here: neither mpicxx nor mpicc is on PATH. On a cluster, load its "
            "module before Jupyter starts; elsewhere, sudo apt install libopenmpi-dev.\n");
    free(wrapper);
}
