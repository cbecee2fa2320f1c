/* The process tree, as /proc shows it. */
#include "process/process_tree.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct child_search {
    pid_t parent;
    process_tree_visitor *visit;
    void *context;
};

static void each_number_in(const char *path, process_tree_visitor *visit, void *context)
{
    DIR *folder = opendir(path);

    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        long number = strtol(entry->d_name, NULL, 10);

        if (number > 0)
            visit((pid_t)number, context);
    }
    closedir(folder);
}

void process_tree_each_thread(pid_t process, process_tree_visitor *visit, void *context)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/%d/task", process);
    each_number_in(path, visit, context);
}

static void visit_listed_children(pid_t thread, void *context)
{
    const struct child_search *search = context;
    char path[96], number[16];

    snprintf(path, sizeof path, "/proc/%d/task/%d/children", search->parent, thread);
    FILE *list = fopen(path, "re");
    if (!list)
        return;
    while (fscanf(list, "%15s", number) == 1) {
        long child = strtol(number, NULL, 10);

        if (child > 0)
            search->visit((pid_t)child, search->context);
    }
    fclose(list);
}

static void visit_if_child(pid_t process, void *context)
{
    const struct child_search *search = context;
    char path[64], line[512];

    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *status = fopen(path, "re");
    if (!status)
        return;
    /* "PID (NAME) STATE PARENT", where NAME may hold anything. */
    line[fread(line, 1, sizeof line - 1, status)] = '\0';
    fclose(status);

    const char *name_end = strrchr(line, ')');
    if (name_end && strlen(name_end) > 4 && strtol(name_end + 4, NULL, 10) == search->parent)
        search->visit(process, search->context);
}

void process_tree_each_child(pid_t parent, process_tree_visitor *visit, void *context)
{
    struct child_search search = {parent, visit, context};

    /* Lists of children are a build option of Linux; without them, ask every process. */
    if (access("/proc/thread-self/children", R_OK) == 0)
        process_tree_each_thread(parent, visit_listed_children, &search);
    else
        each_number_in("/proc", visit_if_child, &search);
}
