/* User objects: a program's own data, destroyed when neither it nor any graph refers to them. */
#include "cpu/api/user_object.h"

#include "cpu/api/graph.h"
#include "cpu/api/handle.h"
#include "cpu/util.h"

#include <stdatomic.h>
#include <stdlib.h>

struct CUuserObject_st {
    void *data;
    cudaHostFn_t destroy;
    _Atomic uint64_t count, programs_count; /* the first includes the second */
};

struct jc_reference {
    cudaUserObject_t object;
    uint64_t count; /* at 0, the object may be gone */
};

static void release(cudaUserObject_t object, uint64_t count)
{
    if (count == 0 || atomic_fetch_sub(&object->count, count) != count)
        return;

    cudaHostFn_t destroy = object->destroy;
    void *data = object->data;

    jc_handle_free(JC_HANDLE_USER_OBJECT, object);
    destroy(data);
}

/* Adds one with a count of 0 if there is none. */
static struct jc_reference *reference_to(struct jc_references *references, cudaUserObject_t object)
{
    for (size_t i = 0; i < references->count; i++)
        if (references->items[i].object == object)
            return &references->items[i];
    references->items = jc_grow(references->items, references->count, sizeof *references->items);
    references->items[references->count] = (struct jc_reference){object, 0};
    return &references->items[references->count++];
}

void jc_references_release(struct jc_references *references)
{
    for (size_t i = 0; i < references->count; i++)
        release(references->items[i].object, references->items[i].count);
    free(references->items);
    *references = (struct jc_references){0};
}

void jc_references_replace(struct jc_references *references, const struct jc_references *model)
{
    struct jc_references old = *references;

    *references = (struct jc_references){0};
    for (size_t i = 0; i < model->count; i++) {
        const struct jc_reference *each = &model->items[i];

        if (each->count) {
            each->object->count += each->count;
            reference_to(references, each->object)->count = each->count;
        }
    }
    jc_references_release(&old);
}

static cudaError_t check(cudaUserObject_t object, unsigned count)
{
    JC_REQUIRE(jc_handle_is_valid(JC_HANDLE_USER_OBJECT, object),
               "the user object was never created, or has lost its last reference");
    JC_REQUIRE(count > 0, "the count of references must be at least 1");
    return cudaSuccess;
}

static cudaError_t take_from_program(cudaUserObject_t object, unsigned count)
{
    JC_REQUIRE(count <= object->programs_count,
               "the program gives up %u references to the user object, and holds %llu", count,
               (unsigned long long)object->programs_count);
    object->programs_count -= count;
    return cudaSuccess;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(object);
    JC_REQUIRE_GIVEN(destroy);
    JC_REQUIRE(count > 0, "the count of references must be at least 1");
    JC_REQUIRE(flags == cudaUserObjectNoDestructorSync,
               "the flags must be cudaUserObjectNoDestructorSync");
    *object = jc_handle_new(JC_HANDLE_USER_OBJECT, sizeof **object);
    **object = (struct CUuserObject_st){data, destroy, count, count};
    return cudaSuccess;
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count)
{
    JC_ENTER();
    JC_TRY(check(object, count));
    object->count += count;
    object->programs_count += count;
    return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count)
{
    JC_ENTER();
    JC_TRY(check(object, count));
    JC_TRY(take_from_program(object, count));
    release(object, count);
    return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags)
{
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    JC_TRY(check(object, count));
    JC_REQUIRE(flags <= cudaGraphUserObjectMove, "the flags must be 0 or cudaGraphUserObjectMove");
    if (flags)
        JC_TRY(take_from_program(object, count));
    else
        object->count += count;
    reference_to(&graph->user_objects, object)->count += count;
    return cudaSuccess;
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count)
{
    JC_ENTER();
    JC_TRY(jc_graph_check(graph));
    JC_TRY(check(object, count));

    struct jc_reference *reference = reference_to(&graph->user_objects, object);
    JC_REQUIRE(count <= reference->count,
               "the graph is to give up %u references to the user object, and holds %llu", count,
               (unsigned long long)reference->count);
    reference->count -= count;
    release(object, count);
    return cudaSuccess;
}
