/* The hints that streams, launches and kernel nodes carry, and the limit of the persisting L2. */
#include "cpu/api/attributes.h"

#include "cpu/api/launch.h"
#include "cpu/api/stream.h"
#include "cpu/hardware.h"
#include "cpu/util.h"

static cudaError_t check_persisting_size(const char *what, size_t bytes, int most)
{
    JC_REQUIRE(bytes <= (size_t)most, "%zu bytes are more than the device's %s, %d", bytes, what,
               most);
    return cudaSuccess;
}

cudaError_t jc_attributes_set_persisting_limit(size_t bytes)
{
    const struct cudaDeviceProp *device = jc_hardware();

    JC_TRY(
        check_persisting_size("persistingL2CacheMaxSize", bytes, device->persistingL2CacheMaxSize));
    jc_hardware_limits[cudaLimitPersistingL2CacheSize] = jc_round_up(bytes, JC_L2_WAY);
    return cudaSuccess;
}

static cudaError_t check_window(const struct cudaAccessPolicyWindow *window)
{
    JC_REQUIRE(window->hitRatio >= 0 && window->hitRatio <= 1,
               "the window's hitRatio is %g, and must be from 0 to 1", window->hitRatio);
    JC_REQUIRE(window->missProp != cudaAccessPropertyPersisting,
               "the window's missProp cannot be cudaAccessPropertyPersisting");
    return check_persisting_size("accessPolicyMaxWindowSize", window->num_bytes,
                                 jc_hardware()->accessPolicyMaxWindowSize);
}

bool jc_attributes_include(cudaLaunchAttributeID id)
{
    return id == cudaLaunchAttributeAccessPolicyWindow || id == cudaLaunchAttributePriority;
}

static cudaError_t check_access(cudaLaunchAttributeID id, const cudaLaunchAttributeValue *value)
{
    JC_REQUIRE_GIVEN(value);
    JC_REQUIRE(jc_attributes_include(id), "%d is not an attribute that this call takes", id);
    return cudaSuccess;
}

cudaError_t jc_attributes_set(struct jc_attributes *attributes, cudaLaunchAttributeID id,
                              const cudaLaunchAttributeValue *value)
{
    JC_TRY(check_access(id, value));
    if (id == cudaLaunchAttributePriority) {
        attributes->priority = value->priority > JC_LEAST_PRIORITY      ? JC_LEAST_PRIORITY
                               : value->priority < JC_GREATEST_PRIORITY ? JC_GREATEST_PRIORITY
                                                                        : value->priority;
        return cudaSuccess;
    }
    JC_TRY(check_window(&value->accessPolicyWindow));
    attributes->window = value->accessPolicyWindow;
    return cudaSuccess;
}

cudaError_t jc_attributes_get(const struct jc_attributes *attributes, cudaLaunchAttributeID id,
                              cudaLaunchAttributeValue *value)
{
    JC_TRY(check_access(id, value));
    if (id == cudaLaunchAttributePriority)
        value->priority = attributes->priority;
    else
        value->accessPolicyWindow = attributes->window;
    return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value)
{
    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &stream));
    return jc_attributes_set(&stream->attributes, id, value);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue *value)
{
    JC_ENTER();
    JC_TRY(jc_stream_find(stream, &stream));
    return jc_attributes_get(&stream->attributes, id, value);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src)
{
    JC_ENTER();
    JC_TRY(jc_stream_find(dst, &dst));
    JC_TRY(jc_stream_find(src, &src));
    dst->attributes = src->attributes;
    return cudaSuccess;
}

static cudaError_t set_cooperative(cudaGraphNode_t node, bool wanted)
{
    if (!jc_work_is_launch(&node->work))
        return cudaSuccess;

    struct jc_launch changed = *node->work.launch;
    changed.shape.is_cooperative = wanted;
    JC_TRY(jc_launching_check_limits(&changed));
    node->work.launch->shape = changed.shape;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue *value)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(value);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeKernel));
    if (id == cudaLaunchAttributeClusterDimension)
        jc_unsupported("thread block clusters");
    return id == cudaLaunchAttributeCooperative ? set_cooperative(node, value->cooperative)
                                                : jc_attributes_set(&node->attributes, id, value);
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue *value)
{
    JC_ENTER();
    JC_REQUIRE_GIVEN(value);
    JC_TRY(jc_graph_check_type(node, cudaGraphNodeTypeKernel));
    if (id != cudaLaunchAttributeCooperative)
        return jc_attributes_get(&node->attributes, id, value);
    value->cooperative = jc_work_is_cooperative(&node->work);
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src)
{
    JC_ENTER();
    JC_TRY(jc_graph_check_type(dst, cudaGraphNodeTypeKernel));
    JC_TRY(jc_graph_check_type(src, cudaGraphNodeTypeKernel));
    JC_TRY(set_cooperative(dst, jc_work_is_cooperative(&src->work)));
    dst->attributes = src->attributes;
    return cudaSuccess;
}
