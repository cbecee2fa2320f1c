/* mbarrier objects. An arrival releases what the warp has done, and a wait that ends acquires it.
 */
#include "cpu/check/access.h"
#include "cpu/check/race.h"
#include "cpu/include/jc/ptx.h"

enum { LARGEST_COUNT = (1 << 20) - 1 };

/* The eight bytes in shared memory, which only their own block's worker touches. */
union mbarrier {
    uint64_t bits;
    struct {
        uint64_t parity : 1;
        uint64_t is_valid : 1;
        uint64_t expected : 20;
        uint64_t pending : 20;
        uint64_t bytes : 21; /* that are still expected, modulo its range */
    };
};

static void check(char *address, bool is_write, enum jc_manner manner, const void *site)
{
    jc_ptx_aligned(address, sizeof(union mbarrier));
    jc_block_know_thread(jc_self);
    jc_access_check(address, sizeof(union mbarrier), is_write, manner, site);
}

static union mbarrier *use(char *address, bool is_write, const void *site)
{
    union mbarrier *barrier = (union mbarrier *)address;

    check(address, is_write, is_write ? JC_MANNER_ATOMIC : JC_MANNER_VOLATILE, site);
    if (!barrier->is_valid)
        jc_kernel_fault(cudaErrorLaunchFailure,
                        "the kernel used an mbarrier that mbarrier.init has not set up");
    return barrier;
}

void jc_ptx_mbarrier_init(char *address, uint32_t count)
{
    if (count == 0 || count > LARGEST_COUNT)
        jc_kernel_fault(cudaErrorLaunchFailure, "an mbarrier counts 1 to %d arrivals, not %u",
                        LARGEST_COUNT, count);
    check(address, true, JC_MANNER_PLAIN, JC_CALLER);
    *(union mbarrier *)address =
        (union mbarrier){.is_valid = true, .expected = count, .pending = count};
}

void jc_ptx_mbarrier_invalidate(char *address)
{
    check(address, true, JC_MANNER_ATOMIC, JC_CALLER);
    ((union mbarrier *)address)->is_valid = false;
}

static void end_phase_if_complete(union mbarrier *barrier)
{
    jc_self->has_progressed = true;
    if (barrier->pending || barrier->bytes)
        return;
    barrier->parity ^= 1;
    barrier->pending = barrier->expected;
}

void jc_ptx_mbarrier_expect(char *address, int32_t bytes)
{
    union mbarrier *barrier = use(address, true, JC_CALLER);

    barrier->bytes += (uint32_t)bytes;
    end_phase_if_complete(barrier);
}

void jc_ptx_copy_bulk(char *to, char *from, uint32_t size, char *barrier)
{
    jc_device_memcpy(jc_ptx_aligned(to, 16), jc_ptx_aligned(from, 16), size);
    if (jc_program.checks != JC_CHECKS_OFF)
        jc_race_release(jc_self);
    jc_ptx_mbarrier_expect(barrier, -(int32_t)size);
}

uint64_t jc_ptx_mbarrier_arrive(char *address, uint32_t count, unsigned flags)
{
    union mbarrier *barrier = use(address, true, JC_CALLER), before = *barrier;

    if (count > before.pending || (flags & JC_PTX_noComplete && count == before.pending))
        jc_kernel_fault(
            cudaErrorLaunchFailure, "%u arrived%s at an mbarrier whose phase was waiting for %u",
            count, flags & JC_PTX_noComplete ? " with .noComplete" : "", (unsigned)before.pending);
    if (jc_program.checks != JC_CHECKS_OFF)
        jc_race_release(jc_self);
    barrier->expected -= flags & JC_PTX_arrive_drop ? count : 0;
    barrier->pending -= count;
    if (count)
        end_phase_if_complete(barrier);
    return before.bits;
}

bool jc_ptx_mbarrier_test(char *address, uint64_t state)
{
    bool has_ended = use(address, false, JC_CALLER)->parity != (state & 1);

    if (!has_ended)
        jc_block_poll(address, false, JC_CALLER);
    else if (jc_program.checks != JC_CHECKS_OFF)
        jc_race_acquire(jc_self);
    return has_ended;
}

uint32_t jc_ptx_mbarrier_pending(uint64_t state)
{
    return (union mbarrier){state}.pending;
}
