/* nvcuda::wmma, the warp's matrix multiply-accumulate. */
#ifndef JC_MMA_H
#define JC_MMA_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "jc/fragment.h"

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;

enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
} // namespace experimental

template <class Element> struct jc_element {
    static_assert(sizeof(Element *) == 0,
                  "the CPU device does not support wmma with this element type; this needs a GPU");
};

#define JC_ELEMENT(Element, Stored, code)                                                          \
    template <> struct jc_element<Element> {                                                       \
        typedef Stored stored;                                                                     \
        static constexpr cudaDataType type = code;                                                 \
    };

JC_ELEMENT(__half, __half, CUDA_R_16F)
JC_ELEMENT(__nv_bfloat16, __nv_bfloat16, CUDA_R_16BF)
JC_ELEMENT(precision::tf32, float, CUDA_R_32F)
JC_ELEMENT(float, float, CUDA_R_32F)
JC_ELEMENT(double, double, CUDA_R_64F)
JC_ELEMENT(signed char, signed char, CUDA_R_8I)
JC_ELEMENT(unsigned char, unsigned char, CUDA_R_8U)
JC_ELEMENT(int, int, CUDA_R_32I)

#undef JC_ELEMENT

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
class fragment
{
    static constexpr bool is_b = std::is_same<Use, matrix_b>::value;
    static constexpr bool is_sum = std::is_same<Use, accumulator>::value;
    static constexpr bool is_tf32 = std::is_same<Element, precision::tf32>::value;
    static constexpr cudaDataType type = jc_element<Element>::type;
    static constexpr bool by_columns = is_b || (is_sum && Columns > Rows);
    static constexpr int lines = by_columns ? Columns : Rows;
    static constexpr int length = is_sum ? Rows * Columns / lines : Depth;

    static_assert(type == CUDA_R_64F ? Rows == 8 && Columns == 8 && Depth == 4
                  : is_tf32 || (is_sum && Depth == 8)
                      ? Rows == 16 && Columns == 16 && Depth == 8
                      : Rows * Columns == 256 && Rows % 8 == 0 && Columns % 8 == 0 && Depth == 16,
                  "tensor cores have no fragment of this shape for this type");
    static_assert(is_sum || is_tf32 || (type != CUDA_R_32F && type != CUDA_R_32I),
                  "float and int are for accumulators; an operand can be half or precision::tf32");
    static_assert(is_sum == std::is_void<Layout>::value,
                  "an operand needs a layout, and an accumulator has none");

public:
    typedef typename jc_element<Element>::stored element_type, storage_element_type;

    /* Operands of half always have 16 elements a lane, some of them repeated. */
    enum {
        num_elements = type == CUDA_R_16F && !is_sum ? 16 : lines * length / 32,
        num_storage_elements = num_elements
    };

    element_type x[num_elements];

    static constexpr jc_fragment_shape jc_shape()
    {
        return {type,
                lines,
                length,
                is_sum                     ? 2
                : sizeof(element_type) < 4 ? 4 / (int)sizeof(element_type)
                                           : 1,
                lines == 8 || (is_b && lines == 16) ? 1 : 2,
                by_columns};
    }
};

template <class Fragment>
JC_INLINE size_t jc_offset(int lane, int element, unsigned stride, layout_t layout)
{
    jc_fragment_place place = jc_fragment_place_of(Fragment::jc_shape(), lane, element);

    return layout == mem_row_major ? (size_t)place.row * stride + place.column
                                   : (size_t)place.column * stride + place.row;
}

/* A GPU's lanes load and store a fragment in one instruction, which programs rely on in place of a
 * __syncwarp() before and after. */
template <class Fragment>
JC_INLINE void load_matrix_sync(Fragment &into, const typename Fragment::element_type *memory,
                                unsigned stride, layout_t layout)
{
    int lane = jc_lane() % 32;

    __syncwarp();
#pragma GCC unroll 16
    for (int i = 0; i < into.num_elements; i++)
        into.x[i] = memory[jc_offset<Fragment>(lane, i, stride, layout)];
    __syncwarp();
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
JC_INLINE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout> &into,
                                const typename jc_element<Element>::stored *memory, unsigned stride)
{
    static_assert(!std::is_void<Layout>::value, "loading an accumulator needs a layout argument");
    load_matrix_sync(into, memory, stride,
                     std::is_same<Layout, row_major>::value ? mem_row_major : mem_col_major);
}

template <class Fragment>
JC_INLINE void store_matrix_sync(typename Fragment::element_type *memory, const Fragment &from,
                                 unsigned stride, layout_t layout)
{
    int lane = jc_lane() % 32;

    __syncwarp();
#pragma GCC unroll 16
    for (int i = 0; i < from.num_elements; i++)
        memory[jc_offset<Fragment>(lane, i, stride, layout)] = from.x[i];
    __syncwarp();
}

template <class Fragment>
JC_INLINE void fill_fragment(Fragment &into, const typename Fragment::element_type &value)
{
    for (auto &element : into.x)
        element = value;
}

template <int Rows, int Columns, int Depth, class Element, class LayoutA, class LayoutB,
          class Addend, class Sum>
JC_INLINE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Sum> &d,
                        const fragment<matrix_a, Rows, Columns, Depth, Element, LayoutA> &a,
                        const fragment<matrix_b, Rows, Columns, Depth, Element, LayoutB> &b,
                        const fragment<accumulator, Rows, Columns, Depth, Addend> &c,
                        bool saturate = false)
{
    const jc_fragment_shape shapes[] = {a.jc_shape(), b.jc_shape(), c.jc_shape(), d.jc_shape()};
    const void *elements[] = {a.x, b.x, c.x, d.x};

    jc_fragment_multiply(shapes, elements, saturate);
}

/* Rounds to 10 fraction bits, ties away from zero. */
inline float __float_to_tf32(float value)
{
    return value != value ? value : __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu);
}

} // namespace wmma
} // namespace nvcuda

#endif
