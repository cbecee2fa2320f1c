/* Sobol's sequences as words. Distributions and streams are left to curand.c. */
#ifndef JC_CPU_LIBS_RANDOM_SOBOL_H
#define JC_CPU_LIBS_RANDOM_SOBOL_H

#include <stdbool.h>
#include <stddef.h>

enum { JC_SOBOL_DIMENSIONS = 20000 };

struct jc_sobol {
    int bits; /* 32 or 64 */
    bool is_scrambled;
    unsigned dimensions;
};

/* sobol/joe_kuo.bin; NULL unless the program was linked with -lcurand. */
extern const unsigned char *jc_sobol_table;

/* Visits the coordinates of `points` points from the `first` on, one whole dimension at a time. */
void jc_sobol_each(struct jc_sobol sobol, unsigned long long first, size_t points,
                   void (*visit)(const void *data, size_t index, unsigned long long word),
                   const void *data);

#endif
