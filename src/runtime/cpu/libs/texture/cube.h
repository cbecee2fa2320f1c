/* The geometry of a cubemap. Its faces are +x, -x, +y, -y, +z and -z, in that order. */
#ifndef JC_CPU_LIBS_TEXTURE_CUBE_H
#define JC_CPU_LIBS_TEXTURE_CUBE_H

enum { JC_CUBE_FACES = 6 };

/* The coordinates are normalised. */
struct jc_cube_point {
    int face;
    float x, y;
};

struct jc_cube_texel {
    int face;
    long x, y;
};

/* Where a direction from the centre meets the cube. */
struct jc_cube_point jc_cube_project(float x, float y, float z);

/* For a texel just beyond one edge of its face: the texel of the next face that it stands for. */
struct jc_cube_texel jc_cube_fold(struct jc_cube_texel beyond, long size);

#endif
