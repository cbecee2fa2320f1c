/* What the devices keep ready in a kernel, so that its next cell is sooner done. */
#ifndef DEVICE_STANDBY_H
#define DEVICE_STANDBY_H

#include "device/target.h"

/* The workspace must outlive it. */
struct standby *standby_new(const struct workspace *workspace);
/* Accepts NULL. */
void standby_free(struct standby *standby);

/* Getting ready takes the cores, so it goes on only between cells. */
void standby_cell_begins(struct standby *standby);
void standby_cell_ends(struct standby *standby);

/* More programs are queued, for whichever device `request` comes to; or no longer are. */
void standby_expect_programs(struct standby *standby, const struct machine *machine,
                             struct device_request request);
void standby_expect_nothing(struct standby *standby);

/* For a build job. Accepts NULL. */
struct warm_pool *standby_warm_pool(const struct standby *standby);
struct precompiled *standby_precompiled(const struct standby *standby);
struct nvrtc *standby_nvrtc(struct standby *standby);

#endif
