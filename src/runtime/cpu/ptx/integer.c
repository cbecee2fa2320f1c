/* The integer instructions that are too long for an expression. */
#include "cpu/include/jc/ptx.h"

uint64_t jc_ptx_divide(enum jc_ptx_operation operation, bool is_signed, uint64_t a, uint64_t b)
{
    bool wants_rest = operation == JC_PTX_rem;

    if (b == 0)
        return ~0ULL;
    if (!is_signed)
        return wants_rest ? a % b : a / b;
    if ((int64_t)b == -1)
        return wants_rest ? 0 : 0 - a;
    return (uint64_t)(wants_rest ? (int64_t)a % (int64_t)b : (int64_t)a / (int64_t)b);
}

static int32_t part_of(uint32_t word, unsigned index, unsigned bits, bool is_signed)
{
    return (int32_t)jc_ptx_extract(32, is_signed, word, index * bits, bits);
}

uint32_t jc_ptx_pairs(enum jc_ptx_operation operation, bool is_signed, unsigned flags, uint32_t a,
                      uint32_t b)
{
    uint32_t pair = 0;

    for (unsigned i = 0; i < 2; i++) {
        int32_t x = part_of(a, i, 16, is_signed), y = part_of(b, i, 16, is_signed);
        int32_t result = operation == JC_PTX_add                ? x + y
                         : (x < y) == (operation == JC_PTX_min) ? x
                                                                : y;

        if (result > 0 || !(flags & JC_PTX_relu))
            pair |= ((uint32_t)result & 0xffff) << 16 * i;
    }
    return pair;
}

uint32_t jc_ptx_dot(unsigned bits, uint32_t a, bool is_a_signed, uint32_t b, bool is_b_signed)
{
    int32_t sum = 0;

    for (unsigned i = 0; i < 32 / bits; i++)
        sum += part_of(a, i, bits, is_a_signed) * part_of(b, i, 8, is_b_signed);
    return (uint32_t)sum;
}

uint32_t jc_ptx_look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table)
{
    uint32_t result = 0;

    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

uint64_t jc_ptx_reverse(uint64_t a)
{
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(a);
}

static uint64_t low_bits(uint32_t count)
{
    return count < 64 ? (1ULL << count) - 1 : ~0ULL;
}

/* On 32 bits, only the low byte of a field's start or length counts. */
static uint32_t field_limit(unsigned bits, uint32_t value)
{
    value &= bits == 32 ? 0xff : ~0U;
    return value < bits ? value : bits;
}

uint64_t jc_ptx_extract(unsigned bits, bool is_signed, uint64_t a, uint32_t start, uint32_t length)
{
    start = field_limit(bits, start);
    length = field_limit(bits, length);
    if (length == 0)
        return 0;

    uint32_t end = start + length < bits ? start + length : bits;
    uint64_t mask = low_bits(end - start), field = start < bits ? a >> start & mask : 0;
    return is_signed && a >> (end - 1) & 1 ? field | ~mask : field;
}

uint64_t jc_ptx_insert(unsigned bits, uint64_t field, uint64_t into, uint32_t start,
                       uint32_t length)
{
    start = field_limit(bits, start);
    if (start == bits)
        return into;

    uint64_t mask = low_bits(field_limit(bits, length)) << start;
    return (into & ~mask) | (field << start & mask);
}

uint32_t jc_ptx_permute(uint32_t a, uint32_t b, uint64_t selectors)
{
    uint64_t bytes = (uint64_t)b << 32 | a;
    uint32_t result = 0;

    for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
        uint32_t byte = bytes >> (selectors & 7) * 8 & 0xff;

        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

uint32_t jc_ptx_find_set(uint32_t mask, uint32_t base, int32_t offset)
{
    uint32_t left = offset < 0 ? 0 - (uint32_t)offset : (uint32_t)offset;

    if (offset == 0)
        return base < 32 && mask >> base & 1 ? base : ~0U;
    for (uint32_t place = base; place < 32; place += offset < 0 ? ~0U : 1)
        if (mask >> place & 1 && --left == 0)
            return place;
    return ~0U;
}
