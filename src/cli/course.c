/* Prepares a course's folder for nbgrader, which refuses a language that it has no stub for. */
#include "base/error.h"
#include "base/files.h"
#include "base/installed.h"
#include "base/text.h"
#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXAMPLE "reductions"

/*
 * nbgrader takes only a whole dict here, so the stubs that it has are passed on. Older notebooks,
 * the lessons among them, call their language "cuda".
 */
static const char CODE_STUB[] =
    "# From jupyter-cuda: what students get in place of a solution in CUDA C.\n"
    "from nbgrader.preprocessors import ClearSolutions\n"
    "\n"
    "cuda_stub = \"// YOUR CODE HERE\\n#error No answer yet. Replace this line with your code.\"\n"
    "c.ClearSolutions.code_stub = {\n"
    "    **ClearSolutions().code_stub,\n"
    "    \"cuda-cpp\": cuda_stub,\n"
    "    \"cuda\": cuda_stub,\n"
    "    **c.ClearSolutions.get(\"code_stub\", {}),\n"
    "}\n";

static bool add_code_stub(const char *folder, struct error *err)
{
    char *path = path_join(folder, "nbgrader_config.py");
    struct buf text = BUF_INIT;
    bool ok =
        file_read(path, &text) || errno == ENOENT || error_set_errno(err, "cannot read %s", path);

    if (ok && strstr(buf_text(&text), "cuda_stub")) {
        printf("%s already has the code stub for CUDA C\n", path);
    } else if (ok) {
        buf_addf(&text, "%s\n\n%s", text.length ? "" : "c = get_config()", CODE_STUB);
        ok = file_write(path, text.data, text.length) ||
             error_set_errno(err, "cannot write %s", path);
        if (ok)
            printf("Added the code stub for CUDA C to %s\n", path);
    }
    buf_release(&text);
    free(path);
    return ok;
}

static bool add_example(const char *folder, struct error *err)
{
    char *original = installed_path("assignment/" EXAMPLE ".ipynb");
    char *assignment = path_join(folder, "source/" EXAMPLE);
    char *path = path_join(assignment, EXAMPLE ".ipynb");
    bool is_there = file_exists(path);
    bool ok = is_there || (folder_create(assignment, 0777) && file_copy(original, path)) ||
              error_set_errno(err, "cannot copy %s to %s", original, assignment);

    if (ok)
        printf(is_there ? "%s is there already, and is left as it is\n"
                        : "Wrote the example assignment %s\n",
               path);
    free(path);
    free(assignment);
    free(original);
    return ok;
}

int command_nbgrader(const struct strv *words)
{
    const char *folder = NULL;
    bool wants_example = false;
    struct error err;

    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];

        if (text_equal(word, "--example"))
            wants_example = true;
        else if (folder || !*word || *word == '-')
            return command_fail(EXIT_USAGE, "nbgrader takes --example and one folder, not \"%s\"",
                                word);
        else
            folder = word;
    }
    folder = folder ? folder : ".";

    bool ok = (folder_create(folder, 0777) || error_set_errno(&err, "cannot create %s", folder)) &&
              add_code_stub(folder, &err) && (!wants_example || add_example(folder, &err));
    return ok ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, "%s", err.message);
}
