/*
 * The commonest waits, for device code on x86-64. Each jumps to executor/relay.c and is jumped back
 * to. The compiler is told that no register survives, so it saves only what it needs; and there is
 * no return for the processor to mispredict.
 */
#ifndef JC_RELAY_H
#define JC_RELAY_H

#include "device.h"

/* A debugger's step stays in its thread only across a call. */
#if defined(__CUDA_ARCH__) && defined(__x86_64__) && !defined(__APX_F__) &&                        \
    !defined(__CUDACC_DEBUG__)

/* The way back is in %rdx. device/cpu/gcc_options.c keeps the compiler from the red zone, and from
   the registers that cannot be named here. */
#define JC_JUMP_TO(entry) "leaq 1f(%%rip), %%rdx\n\tjmp " #entry "@PLT\n1:"
#define JC_LOST                                                                                    \
    "memory", "cc", "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14",     \
        "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",     \
        "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)",     \
        "st(4)", "st(5)", "st(6)", "st(7)"

/* Takes the place of the runtime's function wherever that is called. */
#define JC_IN_PLACE extern inline __attribute__((gnu_inline, always_inline))

JC_IN_PLACE void jc_barrier(int line)
{
    __asm__ volatile(JC_JUMP_TO(jc_relay_barrier) : "+D"(line) : : "rsi", JC_LOST);
}

JC_IN_PLACE void jc_grid_barrier()
{
    jc_barrier(JC_GRID_BARRIER_LINE);
}

JC_IN_PLACE void jc_meet(unsigned mask, uint64_t offer)
{
    __asm__ volatile(JC_JUMP_TO(jc_relay_meeting) : "+D"(mask), "+S"(offer) : : JC_LOST);
}

JC_IN_PLACE void jc_warp_sync(unsigned mask)
{
    jc_meet(mask, 0);
}

JC_IN_PLACE unsigned jc_ballot(unsigned mask, int predicate)
{
    jc_meet(mask, predicate != 0);
    return jc_met_ballot();
}

JC_IN_PLACE uint64_t jc_shuffle(unsigned mask, uint64_t value, jc_shuffle_mode mode, int operand,
                                int width)
{
    jc_meet(mask, value);
    return jc_met_shuffle(mode, operand, width);
}

#undef JC_IN_PLACE
#undef JC_LOST
#undef JC_JUMP_TO

#endif

#endif
