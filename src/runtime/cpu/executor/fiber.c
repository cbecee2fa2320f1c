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
    /* Puts a kernel's first variables, after the frames' fixed words, in one cache line. */
    SKEW = 32,
    /* Unused, above each top, for the overrun of a thread's own array to land in. */
    HEADROOM = 16384,
};

#define FUNCTION(name, code)                                                                       \
    ".pushsection .text\n.balign 64\n.globl " name "\n.hidden " name "\n.type " name               \
    ", %function\n" name ":\n" code ".size " name ", . - " name "\n.popsection\n"

#ifdef __SANITIZE_ADDRESS__
#define ENTRY jc_fiber_main_with_asan
__attribute__((visibility("hidden"))) void ENTRY(void);
#else
#define ENTRY jc_fiber_main
#endif

#define TEXT(name) TEXT_OF_EXPANDED(name)
#define TEXT_OF_EXPANDED(name) #name

/* swapcontext() would cost fifty times as much, since it also switches the signal mask. */
#if defined(__x86_64__)
#define SAVE                                                                                       \
    "push %rbx; push %r12; push %r13; push %r14; push %r15\n"                                      \
    "lea 1f(%rip), %rax; mov %rsp, (%rdi); mov %rbp, 8(%rdi); mov %rax, 16(%rdi)\n"                \
    "mov %rsi, %rdi\n"
#define RESUME "mov (%rdi), %rsp; mov 8(%rdi), %rbp; jmp *16(%rdi)\n"
#define SWITCH SAVE RESUME "1: pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx\n"
#define RETURN "ret\n"
#define JUMP "pop %rcx; jmp *%rcx\n"

/* A zero frame pointer and return address end every walk of the stack. */
__asm__(FUNCTION("jc_fiber_begin", "xor %ebp, %ebp; push %rbp; jmp " TEXT(ENTRY) "\n"));
__attribute__((visibility("hidden"))) void jc_fiber_begin(void);

/* Leaves the stack untouched, and `frame` where a relay can tell what to fetch. */
static void prepare_registers(struct jc_context *context, void *top)
{
    *context = (struct jc_context){top, top, (void *)jc_fiber_begin};
}
#elif defined(__aarch64__)
enum { SAVED_WORDS = 20, ENTRY_WORD = 1 };
#define SAVE                                                                                       \
    "stp x29, x30, [sp, -160]!; stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]\n"                  \
    "stp x23, x24, [sp, 48]; stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]\n"                     \
    "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"                                              \
    "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"                                           \
    "mov x2, sp; str x2, [x0]; mov x0, x1\n"
#define RESUME                                                                                     \
    "ldr x2, [x0]; mov sp, x2\n"                                                                   \
    "ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"                                           \
    "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"                                              \
    "ldp x23, x24, [sp, 48]; ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]\n"                     \
    "ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x29, x30, [sp], 160\n"                    \
    "ret\n"
#define SWITCH SAVE RESUME
/* RESUME has returned: branch protection allows no indirect jump to the place after a call. */
#define RETURN
#define JUMP

/* A zero frame pointer ends every walk of the stack. */
static void prepare_registers(struct jc_context *context, void *top)
{
    void **saved = (void **)top - SAVED_WORDS;

    memset(saved, 0, SAVED_WORDS * sizeof *saved);
    saved[ENTRY_WORD] = (void *)ENTRY;
    *context = (struct jc_context){.stack = saved};
}
#else
#error "jupyter-cuda runs on x86-64 and arm64"
#endif

#ifdef __SANITIZE_ADDRESS__
/* ASan must be told of each change of stack, so here a context also says where its stack is. */
static __thread struct jc_context *left;

__asm__(FUNCTION("jc_fiber_switch_registers", SWITCH RETURN));
__attribute__((visibility("hidden"))) void jc_fiber_switch_registers(struct jc_context *from,
                                                                     const struct jc_context *to);

/* Frames that never returned have left their red zones behind. */
static void forget_frames(const void *bottom, size_t size)
{
    __asan_unpoison_memory_region(bottom, size);
}

void ENTRY(void)
{
    __sanitizer_finish_switch_fiber(NULL, &left->bottom, &left->size);
    jc_fiber_main();
}

void jc_fiber_prepare(struct jc_context *context, const struct jc_stacks *stacks, char *top)
{
    size_t page = (size_t)getpagesize();
    char *bottom = (char *)jc_round_up((uintptr_t)top + HEADROOM, page) - stacks->size + page;

    forget_frames(bottom, (size_t)(top - bottom));
    prepare_registers(context, top);
    context->bottom = bottom;
    context->size = (size_t)(top - bottom);
}

void jc_fiber_switch(struct jc_context *from, const struct jc_context *to)
{
    void *fake_stack;

    left = from;
    __sanitizer_start_switch_fiber(&fake_stack, to->bottom, to->size);
    jc_fiber_switch_registers(from, to);
    __sanitizer_finish_switch_fiber(fake_stack, &left->bottom, &left->size);
}

void jc_fiber_jump(struct jc_context *from, const struct jc_context *to)
{
    jc_fiber_switch(from, to);
}

void jc_fiber_resume(const struct jc_context *to)
{
    static __thread struct jc_context unused;

    jc_fiber_switch(&unused, to);
    __builtin_unreachable();
}
#else
__asm__(FUNCTION("jc_fiber_switch", SWITCH RETURN) FUNCTION("jc_fiber_jump", SWITCH JUMP)
            FUNCTION("jc_fiber_resume", RESUME));

static void forget_frames(const void *bottom, size_t size)
{
    (void)bottom;
    (void)size;
}

void jc_fiber_prepare(struct jc_context *context, const struct jc_stacks *stacks, char *top)
{
    (void)stacks;
    prepare_registers(context, top);
}
#endif

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
/* To an unwinder it is jc_fiber_switch, whose return address lies above five saved registers. */
__asm__(
    FUNCTION("jc_fiber_call_within",
             ".cfi_startproc; push %rbp; push %rbx; push %r12; mov %rsp, %rbx\n"
             "mov (%rdi), %r12; mov 8(%rdi), %rbp; .cfi_def_cfa %r12, 48\n"
             "mov %r12, %rsp; and $-16, %rsp; mov %rdx, %rdi; call *%rsi\n"
             "mov %rbx, %rsp; pop %r12; pop %rbx; pop %rbp; mov $1, %eax; ret; .cfi_endproc\n"));
#else
bool jc_fiber_call_within(const struct jc_context *context, void (*function)(void *),
                          void *argument)
{
    (void)context, (void)function, (void)argument;
    return false;
}
#endif

size_t jc_fiber_copy_stack(const struct jc_context *context, const char *top, char *saved,
                           bool is_saving)
{
    size_t size = (size_t)(top - (char *)context->stack);

    forget_frames(context->stack, size);
    memcpy(is_saving ? saved : context->stack, is_saving ? context->stack : saved, size);
    return size;
}

void jc_stacks_reset(struct jc_stacks *stacks, struct jc_stack_store *store, size_t size)
{
    size += HEADROOM;
    if (size > store->size) {
        size_t page = (size_t)getpagesize();

        while (store->chunk_count) {
            char *chunk = store->chunks[--store->chunk_count];

            forget_frames(chunk, store->size * JC_STACKS_PER_CHUNK);
            munmap(chunk, store->size * JC_STACKS_PER_CHUNK);
        }
        /* An odd number of pages spreads the tops over the sets of the TLB. */
        store->size = ((jc_round_up(size, page) / page + 1) | 1) * page;
    }
    stacks->store = store;
    stacks->size = store->size;
    stacks->chunks_used = stacks->free_count = 0;
}

static void add_chunk(struct jc_stack_store *store)
{
    static atomic_int guard_pages;
    char *chunk = jc_map(store->size * JC_STACKS_PER_CHUNK);

    if (!chunk)
        jc_die("ran out of memory for the stacks of a block's threads");
    madvise(chunk, store->size * JC_STACKS_PER_CHUNK, MADV_NOHUGEPAGE);
    if (atomic_fetch_add(&guard_pages, JC_STACKS_PER_CHUNK) < GUARD_PAGE_LIMIT)
        for (unsigned i = 0; i < JC_STACKS_PER_CHUNK; i++)
            mprotect(chunk + i * store->size, (size_t)getpagesize(), PROT_NONE);
    store->chunks[store->chunk_count++] = chunk;
}

void jc_stacks_refill(struct jc_stacks *stacks)
{
    unsigned chunk = stacks->chunks_used++;

    if (chunk == stacks->store->chunk_count)
        add_chunk(stacks->store);
    for (unsigned i = JC_STACKS_PER_CHUNK; i-- > 0;) {
        size_t stagger = (size_t)(chunk * JC_STACKS_PER_CHUNK + i) * STAGGER % STAGGER_RANGE;

        jc_stacks_give(stacks, stacks->store->chunks[chunk] + (i + 1) * stacks->size - HEADROOM -
                                   stagger - SKEW);
    }
}

bool jc_stacks_hold(const struct jc_stacks *stacks, const void *address)
{
    for (unsigned i = 0; i < stacks->chunks_used; i++)
        if ((uintptr_t)address - (uintptr_t)stacks->store->chunks[i] <
            stacks->size * JC_STACKS_PER_CHUNK)
            return true;
    return false;
}
