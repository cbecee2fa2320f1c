/* The CPU device's rewriter of launches and qualifiers, on text that no compiler would accept. */
#include "device/cpu/rewrite/rewrite.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buf source = BUF_INIT;

    buf_add(&source, data, size);
    for (int pass = CPU_PASS_HOST; pass <= CPU_PASS_DEVICE; pass++) {
        struct cpu_rewrite result = {0};
        struct buf errors = BUF_INIT;

        assert(cpu_rewrite(source.data, source.length, pass, &result, &errors) || errors.length);
        cpu_rewrite_release(&result);
        buf_release(&errors);
    }
    buf_release(&source);
    return 0;
}
