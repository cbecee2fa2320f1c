/* Puts the commonest case of a check in line. */
#include "device/cpu/assembly/windows.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOWS_PER_HOOK = 16, SIZES = 5, WINDOW_BYTES = 16, WIDEST_ALIGNMENT_BITS = 3 };

static bool can_inline(void)
{
#if defined(__x86_64__)
    return true;
#else
    return false;
#endif
}

/*
 * Out of the way, in a section of the function's group that has no lines. Its frame has the
 * place of the access for a return address, which is what a report then shows.
 */
static void write_look(const char *action, unsigned size, unsigned window, unsigned number,
                       struct buf *out)
{
    buf_addf(out, "\t.pushsection .text.jc_looks,\"ax?\",@progbits\n.Ljc_look%u:\n", number);
    buf_addf(out, "\tleaq .Ljc_fine%u(%%rip), %%rdx\n", number);
    buf_adds(out, "\tpushq %rdx\n\tpushq %rbp\n\tmovq %rsp, %rbp\n");
    buf_addf(out, "\tmovl $%u, %%esi\n\tcall jc_check_%s%u@PLT\n", window, action, size);
    buf_addf(out, "\tpopq %%rbp\n\tpopq %%rax\n\tjmp .Ljc_fine%u\n\t.popsection\n", number);
}

/* The address is in %rdi. A call may change the other registers that this uses. */
bool windows_write_check(const struct assembly_line *line, bool is_module, unsigned *count,
                         struct buf *out)
{
    bool is_write = assembly_line_calls(line, "__tsan_write");
    const char *action = is_write ? "write" : "read";

    if (!can_inline() || !(is_write || assembly_line_calls(line, "__tsan_read")))
        return false;

    unsigned size = (unsigned)strtoul(strstr(line->text, action) + strlen(action), NULL, 10);
    if (!size)
        return false;

    int bits = __builtin_ctz(size);
    unsigned window =
        (is_write * SIZES + (unsigned)bits) * WINDOWS_PER_HOOK + *count % WINDOWS_PER_HOOK;
    const char *place = is_module ? "(%rdx)" : "+jc_windows@tpoff";

    /* Between the checks the processor cannot look far enough ahead, and waits for memory. */
    buf_adds(out, "\tprefetcht0 1024(%rdi)\n");
    if (is_module)
        buf_adds(out, "\tmovq jc_windows@gottpoff(%rip), %rdx\n");
    buf_addf(out, "\tmovq %%rdi, %%rax\n\tsubq %%fs:%u%s, %%rax\n", window * WINDOW_BYTES, place);
    buf_addf(out, "\trorq $%d, %%rax\n\tcmpq %%fs:%u%s, %%rax\n",
             bits < WIDEST_ALIGNMENT_BITS ? bits : WIDEST_ALIGNMENT_BITS, window * WINDOW_BYTES + 8,
             place);
    buf_addf(out, "\tjae .Ljc_look%u\n.Ljc_fine%u:\n", *count, *count);
    write_look(action, size, window, *count, out);
    ++*count;
    return true;
}
