/* Hands over from thread to thread at a wait, and brings the warps up to date afterwards. */
#include "cpu/executor/relay.h"

/* The last of the lanes from `lane` on that would run one after another, if `lanes` are willing. */
static unsigned end_of_run(unsigned lane, unsigned ready, unsigned lanes)
{
    return lane + (unsigned)__builtin_ctzll(~((uint64_t)(ready & lanes) >> (lane + 1)));
}

struct jc_thread *jc_relay_open_to_barrier(struct jc_block *block)
{
    const struct jc_warp *warp = block->warp, *last_warp = &block->warps[block->warp_count - 1];
    unsigned lane = end_of_run(block->thread->number % JC_WARP_SIZE, warp->ready, ~0U);

    /* Lanes that wait for anything else give the schedule something to decide. */
    while (lane == JC_WARP_SIZE - 1 && warp < last_warp && warp[1].ready & 1 &&
           !(warp->meeting | warp->converging | warp->polling)) {
        warp++;
        lane = end_of_run(0, warp->ready, ~0U);
    }
    block->relay = (struct jc_relay){block->thread, .last_to_barrier = &warp->threads[lane]};
    return block->relay.last_to_barrier;
}

struct jc_thread *jc_relay_open_to_meeting(struct jc_block *block, unsigned mask)
{
    unsigned lane = block->thread->number % JC_WARP_SIZE;

    /* A lane that its own mask leaves out has to be reported. */
    if (mask >> lane & 1)
        lane = end_of_run(lane, block->warp->ready, mask);
    block->relay = (struct jc_relay){block->thread, .last_to_meeting = &block->warp->threads[lane],
                                     .mask = mask};
    return block->relay.last_to_meeting;
}

void jc_relay_close(struct jc_block *block)
{
    unsigned begin = block->relay.first->number, running = block->thread->number;

    for (unsigned i = begin / JC_WARP_SIZE; i <= running / JC_WARP_SIZE; i++) {
        struct jc_warp *warp = &block->warps[i];
        unsigned first = i * JC_WARP_SIZE, from_begin = ~jc_lanes_below(first, begin);
        unsigned passed = from_begin & jc_lanes_below(first, running);

        if (block->relay.last_to_barrier)
            warp->at_barrier |= passed;
        else if (passed)
            jc_warp_add_to_meeting(warp, passed, block->relay.mask);
        warp->ready &= ~(from_begin & jc_lanes_below(first, running + 1));
    }
    block->warp = jc_block_warp(block);
    block->relay = (struct jc_relay){0};
}

#if defined(__x86_64__)
/*
 * The entries that include/jc/relay.h jumps to, with a line or a mask in %edi, an offer in %rsi and
 * the way back in %rdx. Only %rsp and %rbp have to be kept.
 */
/* clang-format off */
#define ENTRY(name, quick_way, function)                                                           \
    ".pushsection .text.jc_relay, \"ax\"\n"                                                        \
    ".balign 64\n.globl " name "\n.type " name ", @function\n" name ":\n"                          \
    quick_way                                                                                      \
    "1:\n" CALL(function)                                                                          \
    ".size " name ", . - " name "\n.popsection\n"

/* With a frame that has the way back for its return address, which is what a report then shows. */
#define CALL(function)                                                                             \
    "push %%rdx; push %%rbp; mov %%rsp, %%rbp; and $-16, %%rsp\n"                                  \
    "call " function "@PLT\n"                                                                      \
    "leave; pop %%rdx; jmp *%%rdx\n"

/* Leaves the block in %rax and the running thread in %rcx. */
#define UNLESS_OPEN(last, key)                                                                     \
    "mov %%fs:jc_self@tpoff, %%rax; test %%rax, %%rax; jz 1f\n"                                    \
    "mov %c[thread](%%rax), %%rcx; cmp %c[" last "](%%rax), %%rcx; jae 1f\n"                       \
    "cmp %c[" key "](%%rax), %%edi; jne 1f\n"                                                      \
    "cmpq $0, %c[suspect](%%rax); jne 1f\n"

#define HAND_OVER                                                                                  \
    "mov %%rsp, %c[stack](%%rcx); mov %%rbp, %c[frame](%%rcx); mov %%rdx, %c[resume](%%rcx)\n"     \
    "mov %%rdx, %c[site](%%rcx)\n"                                                                 \
    "add %[size], %%rcx; mov %%rcx, %c[thread](%%rax)\n"                                           \
    "mov %c[stack](%%rcx), %%rsp; mov %c[frame](%%rcx), %%rbp\n"                                   \
    "mov %c[index](%%rcx), %%rdx; mov %%rdx, %%fs:jc_thread_index@tpoff\n"                         \
    "mov %c[index] + 8(%%rcx), %%edx; mov %%edx, %%fs:jc_thread_index@tpoff + 8\n"

#if JC_HAS_RELAYS
/* It fetches a later thread's first variables, which lie below the saved registers. */
#define PASS_BARRIER                                                                               \
    UNLESS_OPEN("last_to_barrier", "line")                                                         \
    HAND_OVER                                                                                      \
    "mov %c[frame] + %c[ahead](%%rcx), %%rdx; prefetcht0 -64(%%rdx)\n"                             \
    "jmp *%c[resume](%%rcx)\n"

#define PASS_MEETING                                                                               \
    UNLESS_OPEN("last_to_meeting", "mask")                                                         \
    "mov %%edi, %c[awaited](%%rcx)\n"                                                              \
    "mov %c[warp](%%rax), %%r8; mov %c[number](%%rcx), %%edi; and $31, %%edi\n"                    \
    "mov %%rsi, %c[offered](%%r8, %%rdi, 8)\n"                                                     \
    HAND_OVER                                                                                      \
    "jmp *%c[resume](%%rcx)\n"
#else
#define PASS_BARRIER
#define PASS_MEETING
#endif
/* clang-format on */

#define IN_BLOCK(member) "i"(offsetof(struct jc_block, member))
#define IN_THREAD(member) "i"(offsetof(struct jc_thread, member))

/* Never called: only in a function can assembly be given the offsets. */
__attribute__((used)) static void define_entries(void)
{
    __asm__(ENTRY("jc_relay_barrier", PASS_BARRIER, "jc_block_relay_barrier")
                ENTRY("jc_relay_meeting", PASS_MEETING, "jc_block_relay_meeting")
            :
            : [thread] IN_BLOCK(thread), [warp] IN_BLOCK(warp), [line] IN_BLOCK(barrier_line),
              [last_to_barrier] IN_BLOCK(relay.last_to_barrier),
              [last_to_meeting] IN_BLOCK(relay.last_to_meeting), [mask] IN_BLOCK(relay.mask),
              [suspect] IN_BLOCK(checks.suspect.address), [stack] IN_THREAD(context.stack),
              [frame] IN_THREAD(context.frame), [resume] IN_THREAD(context.resume),
              [site] IN_THREAD(site), [index] IN_THREAD(index), [awaited] IN_THREAD(awaited),
              [number] IN_THREAD(number), [offered] "i"(offsetof(struct jc_warp, offered)),
              [ahead] "i"(JC_LOOK_AHEAD * sizeof(struct jc_thread)),
              [size] "i"(sizeof(struct jc_thread)));
}
#endif
