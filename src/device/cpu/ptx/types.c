/* PTX's types. */
#include "device/cpu/ptx/types.h"

#include "base/alloc.h"

#include <string.h>

static const struct ptx_type types[] = {
    {"pred", .bits = 1},
    {"b8", .bits = 8},
    {"b16", .bits = 16},
    {"b32", .bits = 32},
    {"b64", .bits = 64},
    {"b128", .bits = 128},
    {"u8", .bits = 8},
    {"u16", .bits = 16},
    {"u32", .bits = 32},
    {"u64", .bits = 64},
    {"u16x2", .bits = 32},
    {"s16x2", .bits = 32},
    {"s8", 8, .is_signed = true},
    {"s16", 16, .is_signed = true},
    {"s32", 32, .is_signed = true},
    {"s64", 64, .is_signed = true},
    {"f16", 16, .is_real = true},
    {"bf16", 16, .is_real = true},
    {"f32", 32, .is_real = true},
    {"tf32", 32, .is_real = true},
    {"f64", 64, .is_real = true},
    {"f16x2", .bits = 32},
    {"bf16x2", .bits = 32},
    {"f32x2", .bits = 64},
};

const struct ptx_type *ptx_type_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncmp(types[i].name, name, length) == 0 && !types[i].name[length])
            return &types[i];
    return NULL;
}

const char *ptx_type_spelling(unsigned bits, bool is_signed)
{
    switch (bits) {
    case 1:
        return "bool";
    case 8:
        return is_signed ? "jc_int8" : "jc_uint8";
    case 16:
        return is_signed ? "jc_int16" : "jc_uint16";
    case 32:
        return is_signed ? "jc_int32" : "jc_uint32";
    case 64:
        return is_signed ? "jc_int64" : "jc_uint64";
    default:
        return "jc_uint128";
    }
}
