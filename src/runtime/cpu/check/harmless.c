/* What has been learnt about instructions that race on purpose. */
#include "cpu/check/harmless.h"

#include <pthread.h>
#include <stdatomic.h>

enum { SITE_LIMIT = 64, LARGEST_FLAG = 0xffff };

static _Atomic uintptr_t peeks[SITE_LIMIT];
static atomic_uint peek_count;

static struct {
    pthread_mutex_t lock;
    uint32_t grid;
    unsigned count;
    struct {
        uintptr_t site;
        uint32_t value;
    } stores[SITE_LIMIT];
} flags = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool jc_harmless_is_peek(uintptr_t site)
{
    for (unsigned i = 0; i < peek_count && i < SITE_LIMIT; i++)
        if (peeks[i] == site)
            return true;
    return false;
}

void jc_harmless_add_peek(uintptr_t site)
{
    if (!jc_harmless_is_peek(site))
        peeks[peek_count++ % SITE_LIMIT] = site;
}

bool jc_harmless_is_flag(const struct jc_sampled_word *word, uintptr_t site, uint32_t value)
{
    unsigned known = 0;

    if ((!word->was_tested && value > 1) || value + 1 > LARGEST_FLAG)
        return false;
    pthread_mutex_lock(&flags.lock);
    if (flags.grid != word->grid)
        flags.count = 0;
    flags.grid = word->grid;
    while (known < flags.count && flags.stores[known].site != site)
        known++;
    if (known == flags.count && known < SITE_LIMIT) {
        flags.stores[flags.count].site = site;
        flags.stores[flags.count++].value = value;
    }

    bool is_same = known == SITE_LIMIT || flags.stores[known].value == value;
    pthread_mutex_unlock(&flags.lock);
    return is_same;
}
