/* Copies and releases plans. */
#include "run/plan.h"

struct run_plan run_plan_copy(const struct run_plan *plan)
{
    struct run_plan copy = *plan;

    copy.prefix = copy.argv = copy.env = STRV_INIT;
    strv_extend(&copy.prefix, &plan->prefix);
    strv_extend(&copy.argv, &plan->argv);
    strv_extend(&copy.env, &plan->env);
    return copy;
}

void run_plan_release(struct run_plan *plan)
{
    strv_release(&plan->prefix);
    strv_release(&plan->argv);
    strv_release(&plan->env);
}
