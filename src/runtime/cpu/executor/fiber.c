/* Stacks for the threads of a block, and switching between them. */
#include "cpu/executor/fiber.h"

#include "cpu/util.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum {
    /* Each guard page costs two of the 65,530 mappings that Linux allows a process. */
    GUARD_PAGE_LIMIT = 12288,
    /* Tops differ by this within a page, so that they do not all compete for one cache set. */
    STAGGER = 192,
    STAGGER_RANGE = 4096,
    /* Unused, above each top, for the overrun of a thread's own array to land in. */
    HEADROOM = 16384,
};

/* swapcontext() would cost fifty times as much, since it also switches the signal mask. */
#if defined(__x86_64__)
enum { SAVED_WORDS = 8, ENTRY_WORD = 6 };
#define SWITCH                                                                                     \
    "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"                           \
    "mov %rsp, (%rdi); mov %rsi, %rsp\n"                                                           \
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
#define RETURN "ret\n"
#define JUMP "pop %rcx; jmp *%rcx\n"
#elif defined(__aarch64__)
enum { SAVED_WORDS = 20, ENTRY_WORD = 1 };
#define SWITCH                                                                                     \
    "stp x29, x30, [sp, -160]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]\n"                  \
    "stp x23, x24, [sp, 48]; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]\n"                     \
    "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"                                              \
    "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"                                           \
    "mov x2, sp; str x2, [x0]; mov sp, x1\n"                                                       \
    "ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"                                           \
    "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"                                              \
    "ldp x23, x24, [sp, 48]; ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]\n"                     \
    "ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x29, x30, [sp], 160\n"
#define RETURN "ret\n"
/* Branch protection allows no indirect jump to the place after a call. */
#define JUMP RETURN
#else
#error "jupyter-cuda runs on x86-64 and arm64"
#endif

#define FUNCTION(name, code)                                                                       \
    ".pushsection .text\n.balign 64\n.globl " name "\n.hidden " name "\n.type " name               \
    ", %function\n" name ":\n" code ".size " name ", . - " name "\n.popsection\n"

static void *prepare_registers(void *top, void (*entry)(void))
{
    void **saved = (void **)top - SAVED_WORDS;

    /* A zero frame pointer and return address end every walk of the stack. */
    memset(saved, 0, SAVED_WORDS * sizeof *saved);
    saved[ENTRY_WORD] = (void *)entry;
    return saved;
}

#ifdef __SANITIZE_ADDRESS__
/* ASan must be told of each change of stack, so here a context also says where its stack is. */
struct context {
    _Alignas(16) void *registers;
    const void *bottom;
    size_t size;
    void (*entry)(void);
};

static __thread struct context *left, *entered;

__asm__(FUNCTION("jc_fiber_switch_registers", SWITCH RETURN));
__attribute__((visibility("hidden"))) void jc_fiber_switch_registers(void **from, void *to);

/* Frames that never returned have left their red zones behind. */
static void forget_frames(const void *bottom, size_t size)
{
    __asan_unpoison_memory_region(bottom, size);
}

static void begin(void)
{
    __sanitizer_finish_switch_fiber(NULL, &left->bottom, &left->size);
    entered->entry();
}

void *jc_fiber_prepare(const struct jc_stacks *stacks, char *top, void (*entry)(void))
{
    size_t page = (size_t)getpagesize();
    char *bottom = (char *)jc_round_up((uintptr_t)top + HEADROOM, page) - stacks->size + page;
    struct context *context = (struct context *)top - 1;

    forget_frames(bottom, (size_t)(top - bottom));
    *context =
        (struct context){prepare_registers(context, begin), bottom, (size_t)(top - bottom), entry};
    return context;
}

void jc_fiber_switch(void **from, void *to)
{
    struct context own;
    void *fake_stack;

    *from = left = &own;
    entered = to;
    __sanitizer_start_switch_fiber(&fake_stack, entered->bottom, entered->size);
    jc_fiber_switch_registers(&own.registers, entered->registers);
    __sanitizer_finish_switch_fiber(fake_stack, &left->bottom, &left->size);
}

void jc_fiber_jump(void **from, void *to)
{
    jc_fiber_switch(from, to);
}
#else
__asm__(FUNCTION("jc_fiber_switch", SWITCH RETURN) FUNCTION("jc_fiber_jump", SWITCH JUMP));

static void forget_frames(const void *bottom, size_t size)
{
    (void)bottom;
    (void)size;
}

void *jc_fiber_prepare(const struct jc_stacks *stacks, char *top, void (*entry)(void))
{
    (void)stacks;
    return prepare_registers(top, entry);
}
#endif

static void free_chunk_stacks(struct jc_stacks *stacks, unsigned chunk)
{
    for (unsigned i = JC_STACKS_PER_CHUNK; i-- > 0;) {
        size_t stagger = (size_t)(chunk * JC_STACKS_PER_CHUNK + i) * STAGGER % STAGGER_RANGE;

        jc_stacks_give(stacks, stacks->chunks[chunk] + (i + 1) * stacks->size - HEADROOM - stagger);
    }
}

void jc_stacks_reset(struct jc_stacks *stacks, size_t size)
{
    size += HEADROOM;
    if (size <= stacks->size && stacks->free_count == stacks->chunk_count * JC_STACKS_PER_CHUNK)
        return;
    if (size > stacks->size) {
        size_t page = (size_t)getpagesize();

        while (stacks->chunk_count) {
            char *chunk = stacks->chunks[--stacks->chunk_count];

            forget_frames(chunk, stacks->size * JC_STACKS_PER_CHUNK);
            munmap(chunk, stacks->size * JC_STACKS_PER_CHUNK);
        }
        /* An odd number of pages spreads the tops over the sets of the TLB. */
        stacks->size = ((jc_round_up(size, page) / page + 1) | 1) * page;
    }
    stacks->free_count = 0;
    for (unsigned chunk = stacks->chunk_count; chunk-- > 0;)
        free_chunk_stacks(stacks, chunk);
}

void jc_stacks_refill(struct jc_stacks *stacks)
{
    static atomic_int guard_pages;
    char *chunk = jc_map(stacks->size * JC_STACKS_PER_CHUNK);

    if (!chunk)
        jc_die("ran out of memory for the stacks of a block's threads");
    madvise(chunk, stacks->size * JC_STACKS_PER_CHUNK, MADV_NOHUGEPAGE);
    if (atomic_fetch_add(&guard_pages, JC_STACKS_PER_CHUNK) < GUARD_PAGE_LIMIT)
        for (unsigned i = 0; i < JC_STACKS_PER_CHUNK; i++)
            mprotect(chunk + i * stacks->size, (size_t)getpagesize(), PROT_NONE);
    stacks->chunks[stacks->chunk_count] = chunk;
    free_chunk_stacks(stacks, stacks->chunk_count++);
}

bool jc_stacks_hold(const struct jc_stacks *stacks, const void *address)
{
    for (unsigned i = 0; i < stacks->chunk_count; i++)
        if ((uintptr_t)address - (uintptr_t)stacks->chunks[i] < stacks->size * JC_STACKS_PER_CHUNK)
            return true;
    return false;
}
