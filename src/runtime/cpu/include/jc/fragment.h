/* How a wmma fragment is spread over the lanes of a warp (as on GPUs from sm_80 on), and the
 * multiplication of fragments. Valid as C and C++. */
#ifndef JC_FRAGMENT_H
#define JC_FRAGMENT_H

#include "../library_types.h"
#include "qualifiers.h"

#include <stdbool.h>

/* The matrix is cut into tiles of 8 lines, where a line is a row, or a column if `by_columns`.
 * Four lanes share a line of a tile, with `run` neighbouring elements each. */
struct jc_fragment_shape {
    cudaDataType type;
    int lines, length;
    int run;
    int stacked; /* how many tiles follow one another across the lines before one goes along them */
    bool by_columns;
};

struct jc_fragment_place {
    int row, column;
};

/* Where a lane's element lies. Elements past the lane's share repeat the first ones. */
static inline __attribute__((always_inline)) struct jc_fragment_place
jc_fragment_place_of(struct jc_fragment_shape shape, int lane, int element)
{
    int tile = element % (shape.lines * shape.length / 32) / shape.run;
    int along = shape.length / (4 * shape.run);
    int line =
        (tile % shape.stacked + tile / (shape.stacked * along) * shape.stacked) * 8 + lane / 4;
    int offset = (tile / shape.stacked % along * 4 + lane % 4) * shape.run + element % shape.run;
    struct jc_fragment_place place = {shape.by_columns ? offset : line,
                                      shape.by_columns ? line : offset};

    return place;
}

enum { JC_MMA_A, JC_MMA_B, JC_MMA_C, JC_MMA_D, JC_MMA_OPERANDS };

JC_BEGIN_C

/* D = A * B + C. Every lane of the warp calls it, with its own elements of each operand. */
void jc_fragment_multiply(const struct jc_fragment_shape shapes[JC_MMA_OPERANDS],
                          const void *const elements[JC_MMA_OPERANDS], bool saturate);

JC_END_C

#endif
