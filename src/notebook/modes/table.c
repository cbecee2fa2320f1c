/* Modes are called in this order, so it is also the order of their refusals and their views. */
#include "notebook/modes/table.h"

#include "notebook/modes/check.h"
#include "notebook/modes/debug.h"
#include "notebook/modes/hotspots.h"
#include "notebook/modes/listing.h"
#include "notebook/modes/nsight.h"
#include "notebook/modes/profile.h"
#include "notebook/modes/sweep.h"
#include "notebook/modes/test.h"
#include "notebook/modes/timeit.h"

const struct mode *const mode_table[] = {
    &sweep_mode,  &listing_mode, &debug_mode,    &undebugged_mode, &check_mode, &test_mode,
    &nsight_mode, &profile_mode, &hotspots_mode, &timeit_mode,     NULL,
};
