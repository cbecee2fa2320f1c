/* Reads an axis, and counts through the grid. */
#include "report/bench/grid.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static size_t name_length(const char *text)
{
    size_t length = 0;

    while (!isdigit((unsigned char)text[0]) && text_is_name_byte(text[length]))
        length++;
    return length;
}

bool grid_starts_axis(const char *word)
{
    return name_length(word) && word[name_length(word)] == '=';
}

/* A comma within brackets is part of a value, as in dim3(8,8) or tiled<4,4>. */
static void split_values(const char *text, struct strv *values)
{
    struct buf value = BUF_INIT;
    int depth = 0;

    for (const char *at = text;; at++) {
        bool is_shift =
            *at && strchr("<>", *at) && !depth && (at[1] == *at || (at > text && at[-1] == *at));

        depth += *at && !is_shift && strchr("({<", *at);
        depth -= *at && depth && strchr(")}>", *at);
        if (*at && (*at != ',' || depth)) {
            if (value.length || !isspace((unsigned char)*at))
                buf_addc(&value, isspace((unsigned char)*at) ? ' ' : *at);
            continue;
        }
        buf_trim_end(&value);
        if (value.length && values->count <= MOST_VARIANTS)
            strv_push_unique(values, value.data);
        buf_truncate(&value, 0);
        if (!*at)
            break;
    }
    buf_release(&value);
}

bool grid_add_axis(struct sweep_grid *grid, const char *text, struct error *err)
{
    if (!grid_starts_axis(text))
        return error_set(
            err, "--sweep takes a macro and its values, such as TILE=8,16,32, not %.100s.", text);

    struct grid_axis *axis = APPEND(grid->axes, grid->count);
    axis->name = xstrndup(text, name_length(text));

    const char *list = text + name_length(text) + 1;
    bool is_bracketed = text_starts(list, "[") && text_ends(list, "]");
    char *bare = xstrndup(list + is_bracketed, strlen(list) - (is_bracketed ? 2 : 0));
    split_values(bare, &axis->values);
    free(bare);
    for (const struct grid_axis *earlier = grid->axes; earlier < axis; earlier++)
        if (text_equal(earlier->name, axis->name))
            return error_set(err, "--sweep names %.100s twice.", axis->name);
    if (!axis->values.count)
        return error_set(err, "--sweep needs values for %.100s, as in %.100s=8,16,32.", axis->name,
                         axis->name);
    return grid_size(grid) <= MOST_VARIANTS ||
           error_set(err, "--sweep tries at most %d combinations.", MOST_VARIANTS);
}

size_t grid_size(const struct sweep_grid *grid)
{
    size_t size = 1;

    for (size_t i = 0; i < grid->count; i++)
        size *= grid->axes[i].values.count;
    return size;
}

const char *grid_value(const struct sweep_grid *grid, size_t variant, size_t axis)
{
    for (size_t later = axis + 1; later < grid->count; later++)
        variant /= grid->axes[later].values.count;
    return grid->axes[axis].values.items[variant % grid->axes[axis].values.count];
}

char *grid_title(const struct sweep_grid *grid, size_t variant)
{
    struct buf title = BUF_INIT;

    for (size_t i = 0; i < grid->count; i++)
        buf_addf(&title, "%s%s=%s", i ? " " : "", grid->axes[i].name, grid_value(grid, variant, i));
    return buf_detach(&title);
}

void grid_release(struct sweep_grid *grid)
{
    for (size_t i = 0; i < grid->count; i++) {
        free(grid->axes[i].name);
        strv_release(&grid->axes[i].values);
    }
    free(grid->axes);
    *grid = (struct sweep_grid){0};
}
