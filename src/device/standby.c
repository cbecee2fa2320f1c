/* Holds the warm pool, which also serves nvcc's check of another device's build, the CPU device's
 * headers, and the driver. */
#include "device/standby.h"

#include "base/installed.h"
#include "device/cpu/precompiled.h"
#include "device/gpu/nvrtc.h"
#include "device/gpu/staged/warm_pool.h"

#include <stdlib.h>

struct standby {
    struct loop *loop;
    struct warm_pool *warm_pool;
    struct precompiled *precompiled;
    struct nvrtc nvrtc;
    struct tool driver_keeper;
};

struct standby *standby_new(const struct workspace *workspace)
{
    struct standby *standby = xcalloc(1, sizeof *standby);

    *standby = (struct standby){workspace->loop, .warm_pool = warm_pool_new(workspace),
                                .precompiled = precompiled_new(workspace)};
    return standby;
}

void standby_free(struct standby *standby)
{
    if (!standby)
        return;
    standby_expect_nothing(standby);
    warm_pool_free(standby->warm_pool);
    precompiled_free(standby->precompiled);
    nvrtc_release(&standby->nvrtc);
    free(standby);
}

void standby_cell_begins(struct standby *standby)
{
    warm_pool_wake(standby->warm_pool);
    precompiled_wake(standby->precompiled);
}

void standby_cell_ends(struct standby *standby)
{
    warm_pool_rest(standby->warm_pool);
    precompiled_rest(standby->precompiled);
}

/* A driver that nobody has open shuts its cards down, and the next program pays to start them. */
void standby_expect_programs(struct standby *standby, const struct machine *machine,
                             struct device_request request)
{
    struct tool *keeper = &standby->driver_keeper;

    if (keeper->argv.count || !machine->probed || !machine->gpus.count ||
        request.kind == DEVICE_CPU)
        return;
    strv_take(&keeper->argv, installed_path("gpu-probe"));
    keeper->gated = true;
    tool_start(standby->loop, keeper);
}

void standby_expect_nothing(struct standby *standby)
{
    tool_abandon(&standby->driver_keeper);
}

struct warm_pool *standby_warm_pool(const struct standby *standby)
{
    return standby ? standby->warm_pool : NULL;
}

struct precompiled *standby_precompiled(const struct standby *standby)
{
    return standby ? standby->precompiled : NULL;
}

struct nvrtc *standby_nvrtc(struct standby *standby)
{
    return &standby->nvrtc;
}
