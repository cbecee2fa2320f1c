/* Tells a program's new descendants from older ones. Leaves collecting them to their parents. */
#include "process/offspring.h"

#include "base/alloc.h"
#include "process/process_tree.h"

#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct walk {
    struct offspring *offspring;
    process_tree_visitor *visit;
};

/* The reaper's other children are orphans, in the program's group or in a session of their own. */
static void visit_under_root(pid_t child, void *context)
{
    const struct walk *walk = context;
    bool is_program = getpgid(child) == child && getsid(child) == walk->offspring->root;

    if (is_program)
        process_tree_each_child(child, walk->visit, walk->offspring);
    else
        walk->visit(child, walk->offspring);
}

static void each_branch(struct offspring *offspring, process_tree_visitor *visit)
{
    process_tree_each_child(offspring->root, visit_under_root, &(struct walk){offspring, visit});
}

static void spare(pid_t process, void *context)
{
    struct offspring *offspring = context;

    *APPEND(offspring->spared, offspring->count) = process;
    process_tree_each_child(process, spare, offspring);
}

static void kill_if_new(pid_t process, void *context)
{
    const struct offspring *offspring = context;

    for (size_t i = 0; i < offspring->count; i++)
        if (offspring->spared[i] == process)
            return;
    /* Or a shell would go on to its next command when the present one dies. */
    kill(process, SIGSTOP);
    process_tree_each_child(process, kill_if_new, context);
    kill(process, SIGKILL);
}

void offspring_list(struct offspring *offspring, pid_t root)
{
    offspring_release(offspring);
    *offspring = (struct offspring){.root = root};
    each_branch(offspring, spare);
}

void offspring_kill_new(struct offspring *offspring)
{
    each_branch(offspring, kill_if_new);
}

void offspring_release(struct offspring *offspring)
{
    free(offspring->spared);
}
