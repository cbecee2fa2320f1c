/* The baselines: each kernel's algorithm as scalar C. From gcc 12, -O2 alone would vectorise some.
 */
#pragma GCC optimize("no-tree-vectorize")

#include <stddef.h>

void scalar_add(const float *a, const float *b, float *c, int n)
{
    for (int i = 0; i < n; i++)
        c[i] = a[i] + b[i];
}

void scalar_naive(const float *a, const float *b, float *c, int n)
{
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;

            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            c[row * n + column] = sum;
        }
    }
}

enum { TILE = 16 };

static void multiply_tile(const float *a, const float *b, float *c, int n)
{
    float left[TILE][TILE], right[TILE][TILE], sums[TILE][TILE] = {{0}};

    for (int step = 0; step < n; step += TILE) {
        for (int y = 0; y < TILE; y++) {
            for (int x = 0; x < TILE; x++) {
                left[y][x] = a[y * n + step + x];
                right[y][x] = b[(step + y) * n + x];
            }
        }
        for (int y = 0; y < TILE; y++)
            for (int x = 0; x < TILE; x++)
                for (int k = 0; k < TILE; k++)
                    sums[y][x] += left[y][k] * right[k][x];
    }
    for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
            c[y * n + x] = sums[y][x];
}

void scalar_tiled(const float *a, const float *b, float *c, int n)
{
    for (int row = 0; row < n; row += TILE)
        for (int column = 0; column < n; column += TILE)
            multiply_tile(a + (ptrdiff_t)row * n, b + column, c + (ptrdiff_t)row * n + column, n);
}

enum { BLOCK = 256 };

/* For both reductions. `n` is a multiple of BLOCK. */
void scalar_tree(const float *a, const float *b, float *c, int n)
{
    for (int first = 0; first < n; first += BLOCK) {
        float sums[BLOCK];

        for (int t = 0; t < BLOCK; t++)
            sums[t] = a[first + t] * b[first + t];
        for (int step = BLOCK / 2; step > 0; step /= 2)
            for (int t = 0; t < step; t++)
                sums[t] += sums[t + step];
        c[first / BLOCK] = sums[0];
    }
}
