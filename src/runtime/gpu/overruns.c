/* Finds the ranges that a copy or a fill names. */
#include "gpu/overruns.h"

#include "gpu/cuda.h"

#include <string.h>

/* Positions among the arguments. A pitch follows its pointer, and a height its width. */
static const struct {
    const char *name; /* its Async form too */
    int pointers[2];  /* the second is 0 in a fill */
    int width;
    bool has_rows;
} functions[] = {
    {"cudaMemcpy", {0, 1}, 2, false},
    {"cudaMemset", {0, 0}, 2, false},
    {"cudaMemcpy2D", {0, 2}, 4, true},
    {"cudaMemset2D", {0, 0}, 3, true},
};

/* By a real call that fails so, since that is the one way to set the runtime's last error. */
int jc_overruns_invalid_value(void)
{
    return __real_cudaMemset(NULL, 0, 1);
}

/* 0 where the runtime has another complaint. */
static size_t span_of(const struct jc_call *call, int pointer, int width, bool has_rows)
{
    size_t bytes = jc_call_word(call, width);

    if (!has_rows)
        return bytes;

    size_t rows = jc_call_word(call, width + 1), pitch = jc_call_word(call, pointer + 1);
    return rows && bytes && bytes <= pitch ? (rows - 1) * pitch + bytes : 0;
}

bool jc_overruns_refuse(const struct jc_call *call, jc_overrun_test *overruns, int *code)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        const char *rest = call->function->name + strlen(functions[i].name);

        if (strncmp(call->function->name, functions[i].name, strlen(functions[i].name)) != 0 ||
            (*rest && strcmp(rest, "Async") != 0))
            continue;
        for (int side = 0; side < 2; side++) {
            int pointer = functions[i].pointers[side];
            size_t span = span_of(call, pointer, functions[i].width, functions[i].has_rows);

            if (span && overruns(jc_call_word(call, pointer), span))
                return (*code = jc_overruns_invalid_value()) != 0;
        }
    }
    return false;
}
