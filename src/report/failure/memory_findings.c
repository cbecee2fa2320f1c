/* Words the findings about which memory was used. */
#include "report/failure/memory_findings.h"

#include <stdlib.h>
#include <string.h>

enum { POINTER_BYTES = 8, VECTOR_BYTES = 24 };

static void describe_overrun(struct buf *out, const json_t *event)
{
    const json_t *allocation = json_object_get(event, "allocation");
    long long size = json_get_integer(event, "size", 0),
              offset = json_get_integer(allocation, "offset", 0);
    long long room = json_get_integer(allocation, "size", 0);
    const char *call = json_get_text(event, "call", "");

    finding_add_access(out, event);
    finding_add_position(out, event);
    if (finding_says(allocation, "made_by", "launch") && room == 0)
        buf_adds(out, "    An extern __shared__ array gets its size in bytes from the launch: "
                      "<<<blocks, threads, bytes>>>.\n");
    else if (finding_says(allocation, "made_by", "launch") && size > 0 && offset >= room)
        buf_addf(out,
                 "    That is element %lld, and there is room for %lld. The launch gives the size "
                 "in bytes: the number of elements times sizeof one.\n",
                 offset / size, room / size);
    else if (text_starts(call, "cufft"))
        buf_adds(out, "    A plan's sizes count elements. A real row of n has n / 2 + 1 complex "
                      "ones, and in place it is padded to that length.\n");
    else if (text_starts(call, "cublas") || text_starts(call, "curand"))
        buf_adds(out, "    This call's sizes count elements, and an allocation's size is in bytes. "
                      "See that the two agree.\n");
    else if (allocation && size > 0 && size <= room && offset % size == 0 && room % size == 0)
        buf_addf(out, "    That is element %lld, and they run from 0 to %lld.\n", offset / size,
                 room / size - 1);
    else if (allocation && room > 0 && size > room)
        buf_adds(out, "    Sizes are in bytes: the number of elements times sizeof one.\n");
}

static void describe_freed(struct buf *out, const json_t *event)
{
    finding_add_access(out, event);
    finding_add_position(out, event);
    finding_add_line_with_place(out, "It was freed at",
                                json_object_get(json_object_get(event, "allocation"), "freed"));
}

static void describe_invalid_free(struct buf *out, const json_t *event)
{
    const json_t *freed = json_object_get(json_object_get(event, "allocation"), "freed");

    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_adds(out, " freed a pointer");
    finding_add_position(out, event);
    finding_add_line_with_place(out, "It had already been freed at", freed);
    if (!freed)
        buf_adds(out,
                 "    A kernel can free only a pointer that malloc or new gave to a kernel.\n");
}

static void describe_host_pointer(struct buf *out, const json_t *event)
{
    finding_add_access(out, event);
    buf_adds(out, " of the host's memory\n");
    finding_add_line_with_place(out, "The kernel was launched at",
                                json_object_get(event, "launch"));
    buf_adds(out, "    Pass memory from cudaMalloc or cudaMallocManaged, not from malloc, new or a "
                  "host array.\n");
}

static void describe_access(struct buf *out, const json_t *event)
{
    finding_add_access(out, event);
    finding_add_position(out, event);
    finding_add_line_with_place(out, "The kernel was launched at",
                                json_object_get(event, "launch"));
}

static void describe_device_pointer(struct buf *out, const json_t *event)
{
    finding_add_access(out, event);
    finding_add_position(out, event);
    buf_adds(out, "    With a GPU the program crashes here. Copy the data with cudaMemcpy, or use "
                  "cudaMallocManaged.\n");
}

static void explain_short_call(struct buf *out, const json_t *filled, long long element_size)
{
    long long covered = json_get_integer(filled, "covered", 0),
              wanted = json_get_integer(filled, "wanted", 0);
    long long ratio = covered > 0 && wanted % covered == 0 ? wanted / covered : 0;

    buf_addf(out, "    %s at ", json_get_text(filled, "call", ""));
    place_add(out, place_of(filled));
    buf_adds(out, " filled only the first ");
    finding_add_bytes(out, covered);
    if (covered == POINTER_BYTES || covered == VECTOR_BYTES)
        buf_adds(out, ". If that is the sizeof a pointer or a vector, use the number of elements "
                      "times sizeof one.\n");
    else if (ratio && (ratio == element_size || ratio % 4 == 0))
        buf_adds(out, ". Its size is in bytes: the number of elements times sizeof one.\n");
    else
        buf_adds(out, ". Fill all that is read.\n");
}

static void explain_short_launch(struct buf *out, const json_t *filled)
{
    const char *axis = json_get_text(filled, "axis", NULL);

    buf_addf(out, "    Kernel %s, launched at ", json_get_text(filled, "kernel", ""));
    place_add(out, place_of(filled));
    buf_addf(out, ", had %lld threads%s%s for %lld elements.\n",
             json_get_integer(filled, "covered", 0), axis ? " in " : "", axis ? axis : "",
             json_get_integer(filled, "wanted", 0));
    if (json_is_true(json_object_get(filled, "swapped")))
        buf_adds(out, "    The grid's x and y seem to be swapped. A dim3 takes x first: the blocks "
                      "across a row.\n");
    else
        buf_adds(out, "    Launch enough blocks, and round up: (n + threads - 1) / threads.\n");
}

static void describe_unwritten(struct buf *out, const json_t *event)
{
    const json_t *filled = json_object_get(event, "filled");

    finding_add_access(out, event);
    finding_add_position(out, event);
    if (finding_says(event, "space", "shared"))
        buf_adds(out, "    Shared memory starts with whatever was left in it. Have the block write "
                      "every element that it uses, with 0 where there is no data, and then call "
                      "__syncthreads().\n");
    else if (json_object_get(filled, "call"))
        explain_short_call(out, filled, json_get_integer(event, "size", 0));
    else if (filled)
        explain_short_launch(out, filled);
    else if (text_starts(json_get_text(event, "call", ""), "cudaMemcpy"))
        buf_adds(out, "    No kernel has stored anything there. See that this is the buffer with "
                      "the results, and that the kernel's condition lets threads write.\n");
    else
        buf_adds(out, "    New memory holds anything. Fill it first, with cudaMemset, cudaMemcpy "
                      "or a kernel.\n");
}

static void describe_index(struct buf *out, const json_t *event)
{
    /* As in 'int [4]', with its quotes. */
    const char *type = json_get_text(event, "type", ""), *extent = strchr(type, '[');
    long long count = extent ? strtoll(extent + 1, NULL, 10) : 0;

    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_addf(out, " used the index %lld of %s\n", json_get_integer(event, "index", 0),
             json_get_text(event, "array", "an array"));
    if (count > 0)
        buf_addf(out, "    That index runs from 0 to %lld. ", count - 1);
    else
        buf_adds(out, "    ");
    buf_adds(out, "Beyond it lies other data: bound the index, or make the array larger.\n");
}

static void describe_damaged_stack(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_adds(out,
             " did so in the function that ends here, or in one that it called\n"
             "    Look at each local array that is used through a pointer, and at its size.\n");
}

static const char *cure_for_host_buffer(const json_t *buffer, long long copied)
{
    long long size = json_get_integer(buffer, "size", 0);

    if (finding_says(buffer, "made_by", "malloc") && (copied / 4 == size || copied / 8 == size))
        return "malloc takes bytes too: the number of elements times sizeof one.";
    if (finding_says(buffer, "made_by", "malloc"))
        return "Make the block as large as the copy. If it holds pointers to rows, use one flat "
               "array instead.";
    if (finding_says(buffer, "made_by", "new") && place_of(buffer) && size <= POINTER_BYTES)
        return "new T(n) makes one element, and new T[n] makes n.";
    if (finding_says(buffer, "made_by", "variable") && size == POINTER_BYTES)
        return "If that is a pointer, pass it without the &.";
    if (finding_says(buffer, "made_by", "variable") && size == VECTOR_BYTES)
        return "If that is a std::vector, pass its data().";
    return "Make the host's buffer as large as the copy, or copy less.";
}

static void describe_host_overrun(struct buf *out, const json_t *event)
{
    const json_t *buffer = json_object_get(event, "allocation");

    buf_addf(out, "    %s was to %s ", json_get_text(event, "call", "a copy"),
             json_get_text(event, "action", "use"));
    finding_add_bytes(out, json_get_integer(event, "size", 0));
    if (finding_says(buffer, "made_by", "frame"))
        buf_addf(out, " of a local variable, which has %lld at most from there on\n",
                 json_get_integer(buffer, "size", 0));
    else
        finding_add_position(out, event);
    buf_addf(out, "    %s\n", cure_for_host_buffer(buffer, json_get_integer(event, "size", 0)));
}

static void describe_host_virtual(struct buf *out, const json_t *event)
{
    buf_adds(out, "    ");
    finding_add_actor(out, event);
    buf_adds(out, " followed the object to the host's functions, where a GPU faults\n");
    finding_add_line_with_place(out, "The kernel was launched at",
                                json_object_get(event, "launch"));
    buf_adds(out, "    An object with virtual functions cannot be copied to the device. Make it "
                  "in a kernel, with new.\n");
}

static void describe_guard(struct buf *out, const json_t *event)
{
    const json_t *allocation = json_object_get(event, "allocation");

    buf_adds(out, "    It has ");
    finding_add_bytes(out, json_get_integer(allocation, "size", 0));
    buf_addf(out, ", and the bytes from offset %lld on were changed.\n",
             json_get_integer(allocation, "offset", 0));
    buf_adds(out, "    Look for a missing `if (i < n)`, or a size without sizeof. %%cu --check "
                  "finds the line that wrote them.\n");
}

const struct wording memory_findings[] = {
    {"out_of_bounds", "out-of-bounds {action} in {space} memory", describe_overrun},
    {"use_after_free", "use after free: {action} of freed device memory", describe_freed},
    {"invalid_free", "invalid free in a kernel", describe_invalid_free},
    {"host_pointer", "host pointer used on the device", describe_host_pointer},
    {"wild_address", "{action} far from any allocation: a host pointer, or a wild index",
     describe_access},
    {"null_pointer", "{action} through a null pointer", describe_access},
    {"misaligned", "misaligned {action}: the address is not a multiple of its size",
     describe_access},
    {"device_pointer", "device pointer used on the host", describe_device_pointer},
    {"never_written", "read of uninitialized {memory} memory, which was never written",
     describe_unwritten},
    {"bad_index", "index outside its array", describe_index},
    {"damaged_stack", "a thread wrote past the end of one of its own arrays",
     describe_damaged_stack},
    {"host_overrun", "this copy overruns a buffer of the host", describe_host_overrun},
    {"host_virtual", "virtual function of an object that the host made, called in a kernel",
     describe_host_virtual},
    {"guard_changed", "something wrote past the end of this allocation", describe_guard},
    {0},
};
