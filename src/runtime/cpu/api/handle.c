/* The objects that a program holds pointers to. */
#include "cpu/api/handle.h"

#include "cpu/util.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static void *trees[JC_HANDLE_KINDS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

void *jc_handle_new(enum jc_handle_kind kind, size_t size)
{
    void *object = jc_calloc(1, size);

    pthread_mutex_lock(&lock);
    if (!tsearch(object, &trees[kind], compare_addresses))
        jc_die("ran out of memory");
    pthread_mutex_unlock(&lock);
    return object;
}

void jc_handle_free(enum jc_handle_kind kind, void *object)
{
    pthread_mutex_lock(&lock);
    tdelete(object, &trees[kind], compare_addresses);
    pthread_mutex_unlock(&lock);
    free(object);
}

bool jc_handle_is_valid(enum jc_handle_kind kind, const void *object)
{
    pthread_mutex_lock(&lock);
    bool is_valid = tfind(object, &trees[kind], compare_addresses) != NULL;
    pthread_mutex_unlock(&lock);
    return is_valid;
}
