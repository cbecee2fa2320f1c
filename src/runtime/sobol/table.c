/* Brings joe_kuo.bin into a program. It is built apart from the CPU device's runtime, so that only
 * programs that link cuRAND carry it. */
#include "cpu/libs/random/sobol.h"

__asm__(".pushsection .rodata\n"
        "jc_joe_kuo: .incbin \"sobol/joe_kuo.bin\"\n"
        ".popsection");

extern const unsigned char jc_joe_kuo[] __attribute__((visibility("hidden")));

/* Before the program's own constructors, which may generate numbers. */
__attribute__((constructor(101))) static void offer_table(void)
{
    jc_sobol_table = jc_joe_kuo;
}
