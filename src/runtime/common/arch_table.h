/* The one list of GPU architectures, for the kernel and for the CPU device's runtime. */
#ifndef JC_ARCH_TABLE_H
#define JC_ARCH_TABLE_H

#include <stdbool.h>
#include <stddef.h>

struct jc_arch {
    int number;                    /* 90 for sm_90 */
    int warps, blocks, shared_kib; /* that one multiprocessor holds; 0 before CUDA 12's oldest */
    const char *variants;          /* the letters that may follow the number */
    bool is_retired;               /* CUDA 13 does not build for it */
};

/* clang-format off */
static const struct jc_arch jc_archs[] = {
    {10, 0, 0, 0, "", true}, {11, 0, 0, 0, "", true}, {12, 0, 0, 0, "", true},
    {13, 0, 0, 0, "", true}, {20, 0, 0, 0, "", true}, {21, 0, 0, 0, "", true},
    {30, 0, 0, 0, "", true}, {32, 0, 0, 0, "", true}, {35, 0, 0, 0, "", true},
    {37, 0, 0, 0, "", true},
    { 50, 64, 32,  64, "",   true},
    { 52, 64, 32,  96, "",   true},
    { 53, 64, 32,  64, "",   true},
    { 60, 64, 32,  64, "",   true},
    { 61, 64, 32,  96, "",   true},
    { 62, 64, 32,  64, "",   true},
    { 70, 64, 32,  96, "",   true},
    { 72, 64, 32,  96, "",   true},
    { 75, 32, 16,  64, "",   false},
    { 80, 64, 32, 164, "",   false},
    { 86, 48, 16, 100, "",   false},
    { 87, 48, 16, 164, "",   false},
    { 88, 48, 16, 100, "",   false},
    { 89, 48, 24, 100, "",   false},
    { 90, 64, 32, 228, "a",  false},
    {100, 64, 32, 228, "af", false},
    {101, 48, 24, 228, "af", true},
    {103, 64, 32, 228, "af", false},
    {110, 48, 24, 228, "af", false},
    {120, 48, 24, 100, "af", false},
    {121, 48, 24, 100, "af", false},
};
/* clang-format on */

enum { JC_ARCH_COUNT = sizeof jc_archs / sizeof *jc_archs };

/* NULL if there is none of that number. */
static inline const struct jc_arch *jc_arch_find(int number)
{
    for (size_t i = 0; i < JC_ARCH_COUNT; i++)
        if (jc_archs[i].number == number)
            return &jc_archs[i];
    return NULL;
}

/* The bytes of shared memory that the driver takes for each block. */
static inline int jc_arch_reserved_shared(const struct jc_arch *arch)
{
    return arch->number >= 80 ? 1024 : 0;
}

#endif
