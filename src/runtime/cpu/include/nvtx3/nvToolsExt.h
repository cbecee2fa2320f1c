/* NVTX's marks and ranges. They speak to an outside profiler, and with none they do nothing. */
#ifndef JC_NVTOOLSEXT_H
#define JC_NVTOOLSEXT_H

#include "../jc/qualifiers.h"

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

typedef uint64_t nvtxRangeId_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t messageType;
    union {
        const char *ascii;
    } message;
} nvtxEventAttributes_t;

#define JC_NVTX_CALLS(suffix, Description)                                                         \
    JC_INLINE void nvtxMark##suffix(__attribute__((unused)) const Description *what) {}            \
    JC_INLINE int nvtxRangePush##suffix(__attribute__((unused)) const Description *what)           \
    {                                                                                              \
        return NVTX_NO_PUSH_POP_TRACKING;                                                          \
    }                                                                                              \
    JC_INLINE nvtxRangeId_t nvtxRangeStart##suffix(__attribute__((unused))                         \
                                                   const Description *what)                        \
    {                                                                                              \
        return 0;                                                                                  \
    }

JC_NVTX_CALLS(A, char)
JC_NVTX_CALLS(Ex, nvtxEventAttributes_t)

#undef JC_NVTX_CALLS

JC_INLINE int nvtxRangePop(void)
{
    return NVTX_NO_PUSH_POP_TRACKING;
}
JC_INLINE void nvtxRangeEnd(__attribute__((unused)) nvtxRangeId_t range) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
