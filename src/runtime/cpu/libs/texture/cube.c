/* Ties, zeros and NaNs pick the face that they pick on an H100. */
#include "cpu/libs/texture/cube.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

struct direction {
    int axis, sign;
};

/* The ways in space that each face's columns and rows run. */
static const struct {
    struct direction x, y;
} faces[JC_CUBE_FACES] = {
    {{2, -1}, {1, -1}}, {{2, 1}, {1, -1}}, {{0, 1}, {2, 1}},
    {{0, 1}, {2, -1}},  {{0, 1}, {1, -1}}, {{0, -1}, {1, -1}},
};

static float flushed(float value)
{
    return fabsf(value) < FLT_MIN ? 0 : value;
}

/* From -1..1 to 0..1, cut to the most bits that a coordinate keeps. */
static float on_face(float value)
{
    const float steps = 1 << 21;

    return isnan(value) ? 0.5F : (floorf(fmaxf(-1, fminf(value, 1)) * steps) + steps) / (2 * steps);
}

struct jc_cube_point jc_cube_project(float x, float y, float z)
{
    float inverse = flushed(1 / flushed(fmaxf(fmaxf(fabsf(x), fabsf(y)), fabsf(z))));
    float at[] = {flushed(x * inverse), flushed(y * inverse), flushed(z * inverse)};
    int major = 2;

    for (int axis = 1; axis >= 0; axis--)
        if (fabsf(at[axis]) > fabsf(at[major]) || (isnan(at[major]) && !isnan(at[axis])))
            major = axis;

    int face = 2 * major + (at[major] < 0);
    return (struct jc_cube_point){face, on_face(at[faces[face].x.axis] * (float)faces[face].x.sign),
                                  on_face(at[faces[face].y.axis] * (float)faces[face].y.sign)};
}

struct jc_cube_texel jc_cube_fold(struct jc_cube_texel beyond, long size)
{
    struct direction x = faces[beyond.face].x, y = faces[beyond.face].y;
    long at[3]; /* from the cube's centre, in halves of a texel */

    at[beyond.face / 2] = beyond.face % 2 ? 1 - size : size - 1;
    at[x.axis] = x.sign * (2 * beyond.x + 1 - size);
    at[y.axis] = y.sign * (2 * beyond.y + 1 - size);

    int major = labs(at[x.axis]) > size ? x.axis : y.axis;
    int face = 2 * major + (at[major] < 0);
    x = faces[face].x;
    y = faces[face].y;
    return (struct jc_cube_texel){face, (x.sign * at[x.axis] + size - 1) / 2,
                                  (y.sign * at[y.axis] + size - 1) / 2};
}
