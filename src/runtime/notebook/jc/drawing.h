/* How notebook.h gathers a call's data, in the form that helpers/draw/drawing.h reads. */
#ifndef JUPYTER_CUDA_DRAWING_H
#define JUPYTER_CUDA_DRAWING_H

#include <atomic>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>

#if defined(__CUDACC__) || defined(CUDART_VERSION)
#define NB_HAS_CUDA_
#endif

struct __half;
struct __nv_bfloat16;

/* Made by itself from a pointer to numbers, whose type it remembers, or from their container. */
struct nb_numbers {
    const void *data;
    char kind; /* 'i', 'u', 'f', or 'b' for bfloat16 */
    int size, channels;
    /* How many numbers a container has, and has room for; -1 where that is not known. */
    long long nb_held = -1, nb_room = -1;

    nb_numbers(decltype(nullptr) = nullptr) : data(NULL), kind('f'), size(4), channels(1) {}

    template <class nb_type, class = typename std::enable_if<
                                 std::is_floating_point<nb_type>::value ||
                                 (std::is_integral<nb_type>::value && sizeof(nb_type) <= 8)>::type>
    nb_numbers(const nb_type *numbers)
        : data(numbers), kind(std::is_floating_point<nb_type>::value ? 'f'
                              : std::is_signed<nb_type>::value       ? 'i'
                                                                     : 'u'),
          size(sizeof(nb_type)), channels(1)
    {
    }

    /* A template, so that NULL does not match it. */
    template <class nb_type, bool nb_is_half = std::is_same<nb_type, __half>::value,
              class = typename std::enable_if<nb_is_half ||
                                              std::is_same<nb_type, __nv_bfloat16>::value>::type>
    nb_numbers(const nb_type *numbers)
        : data(numbers), kind(nb_is_half ? 'f' : 'b'), size(2), channels(1)
    {
    }

    /* std::vector, std::array and Thrust's vectors. */
    template <class nb_type, class = decltype(std::declval<const nb_type &>().data())>
    nb_numbers(const nb_type &container) : nb_numbers(container.data())
    {
        nb_held = nb_size_of(container, 0);
        nb_room = nb_capacity_of(container, 0);
    }

    /* thrust::device_ptr and std::unique_ptr. */
    template <class nb_type, class = decltype(std::declval<const nb_type &>().get()), class = void>
    nb_numbers(const nb_type &pointer) : nb_numbers(pointer.get())
    {
    }

    /* An array of rows, such as float grid[4][8]. */
    template <class nb_type, size_t nb_length>
    nb_numbers(const nb_type (*rows)[nb_length]) : nb_numbers(rows ? *rows : NULL)
    {
    }

    /* CUDA's vectors, such as float2, uchar4 and __half2. */
    template <class nb_type, class nb_part = decltype(nb_type::y), class = void>
    nb_numbers(const nb_type *pixels) : nb_numbers(reinterpret_cast<const nb_part *>(pixels))
    {
        channels = sizeof(nb_type) / sizeof(nb_part);
    }

    /* std::complex and its kin. */
    template <class nb_type, class nb_part = decltype(std::declval<const nb_type &>().imag()),
              class = void, class = void>
    nb_numbers(const nb_type *pairs)
        : nb_numbers(reinterpret_cast<const typename std::decay<nb_part>::type *>(pairs))
    {
        channels = 2;
    }

private:
    template <class nb_type>
    auto nb_size_of(const nb_type &container, int) const -> decltype((long long)container.size())
    {
        return (long long)container.size() * channels;
    }
    template <class nb_type>
    auto nb_capacity_of(const nb_type &container, int) const
        -> decltype((long long)container.capacity())
    {
        return (long long)container.capacity() * channels;
    }
    template <class nb_type> long long nb_size_of(const nb_type &, long) const { return -1; }
    template <class nb_type> long long nb_capacity_of(const nb_type &, long) const { return -1; }
};

#ifdef NB_HAS_CUDA_
extern "C" void jc_status_hush(bool) __attribute__((weak));

/* Host code knows a __device__ variable by a stand-in, which no kernel ever writes. */
inline const void *nb_past_stand_in_(const void *data)
{
    Dl_info nb_static;
    void *nb_address;

    /* A question that fails would take the place of the program's own last error. */
    if (!dladdr(data, &nb_static) || cudaPeekAtLastError() != cudaSuccess)
        return data;

    if (jc_status_hush)
        jc_status_hush(true);
    if (cudaGetSymbolAddress(&nb_address, data) == cudaSuccess)
        data = nb_address;
    else
        cudaGetLastError();
    if (jc_status_hush)
        jc_status_hush(false);
    return data;
}
#endif

/* Waits for the device if the memory is its own or shared with it. False if CUDA has failed. */
inline bool nb_fetch_(void *copy, const void *data, size_t bytes)
{
#ifdef NB_HAS_CUDA_
    cudaPointerAttributes attributes;
    int driver = 0;

    cudaDriverGetVersion(&driver);
    cudaError_t status = driver ? cudaPointerGetAttributes(&attributes, data) : cudaErrorNoDevice;
    if (status == cudaSuccess && attributes.type == cudaMemoryTypeUnregistered) {
        const void *nb_given = data;

        if ((data = nb_past_stand_in_(data)) != nb_given)
            status = cudaPointerGetAttributes(&attributes, data);
    }
    if (status == cudaSuccess && attributes.type != cudaMemoryTypeUnregistered)
        return cudaDeviceSynchronize() == cudaSuccess &&
               cudaMemcpy(copy, data, bytes, cudaMemcpyDefault) == cudaSuccess;
    if (status != cudaSuccess && status != cudaErrorNoDevice &&
        status != cudaErrorInsufficientDriver)
        return false;
#endif
    memcpy(copy, data, bytes);
    return true;
}

/* Outside a notebook, `draw` is found from where this file was when the program was built. */
inline bool nb_find_draw_()
{
    char path[sizeof __FILE__ + 32] = __FILE__;
    FILE *file;

    strcpy(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, "../../../draw");
    setenv("JUPYTER_CUDA_DRAW", path, 0);
    file = fopen(getenv("JUPYTER_CUDA_DRAW"), "r");
    return file && fclose(file) == 0;
}

class nb_drawing_
{
public:
    explicit nb_drawing_(const char *function)
        : bytes(NULL), length(0), call(function), problem(NULL)
    {
        static std::atomic<int> drawings(0);

        add_text("call", function);
        add_number("number", strcmp(function, "nb_progress") ? ++drawings : 0);
    }

    nb_drawing_(const nb_drawing_ &) = delete;
    ~nb_drawing_() { free(bytes); }

    void refuse(const char *reason) { problem = problem ? problem : reason; }
    bool is_refused() const { return problem != NULL; }

    void add_text(const char *name, const char *text)
    {
        size_t size = text ? strlen(text) + 1 : 1;

        if (char *field = add_field(name, 't', 1, size))
            memcpy(field, text ? text : "", size);
    }

    void add_number(const char *name, double value)
    {
        if (char *field = add_field(name, 'f', sizeof value, 1))
            memcpy(field, &value, sizeof value);
    }

    void add_array(const char *name, nb_numbers numbers, long long count)
    {
        if (count < 0)
            refuse("a size is negative");
        else if (count > most_numbers)
            refuse("it takes at most 268,435,456 numbers");
        else if (count > 0 && !numbers.data)
            refuse("the pointer to the data is null");
        else if (numbers.nb_room >= 0 && count > numbers.nb_room)
            refuse("the size is larger than the vector");

        char *field = add_field(name, numbers.kind, numbers.size, (size_t)count);
        if (field && count && !nb_fetch_(field, numbers.data, (size_t)count * numbers.size))
            refuse("the data could not be copied from the device");
    }

    void add_grid(nb_numbers numbers, long long rows, long long columns, int channels)
    {
        bool is_huge = rows > most_numbers || columns > most_numbers;

        add_number("rows", (double)rows);
        add_number("columns", (double)columns);
        add_array("values", numbers,
                  rows < 0 || columns < 0 ? -1
                  : is_huge               ? most_numbers + 1
                                          : rows * columns * channels);
    }

    void add_labels(const char *name, const char *const *labels, long long count)
    {
        for (long long index = 0; labels && !problem && index < count && index < most_labels;
             index++)
            add_text(name, labels[index]);
    }

    /* Returns once the picture is in its place among the program's output. */
    void send()
    {
        static const bool has_draw = nb_find_draw_();

        fflush(stdout);
        if (!has_draw)
            refuse("jupyter-cuda's draw program is gone; set JUPYTER_CUDA_DRAW to its path");

        FILE *draw = problem ? NULL : popen("exec \"$JUPYTER_CUDA_DRAW\"", "w");
        if (draw) {
            fwrite(bytes, 1, length, draw);
            pclose(draw);
        } else {
            fprintf(stderr, "Warning: %s shows nothing, because %s.\n", call,
                    problem ? problem : "no process could be started");
        }
    }

private:
    static const long long most_numbers = 1 << 28, most_labels = 1000;
    char *bytes;
    size_t length;
    const char *call, *problem;

    /* Returns where the contents go; NULL once the drawing has been refused. */
    char *add_field(const char *name, char kind, int size, size_t count)
    {
        const size_t header_room = 64;
        char *grown = problem ? NULL : (char *)realloc(bytes, length + header_room + size * count);

        if (!grown) {
            refuse("there is not enough memory");
            return NULL;
        }
        bytes = grown;
        length += snprintf(bytes + length, header_room, "%s %c %d %zu\n", name, kind, size, count);
        length += size * count;
        return bytes + length - size * count;
    }
};

inline void nb_send_text_(const char *function, const char *text)
{
    nb_drawing_ drawing(function);

    drawing.add_text("text", text);
    drawing.send();
}

/* printf would read a std::string's insides as an address. */
template <class nb_type> auto nb_printable_(const nb_type &text) -> decltype(text.c_str())
{
    return text.c_str();
}

template <class nb_type>
typename std::enable_if<std::is_scalar<nb_type>::value, nb_type>::type nb_printable_(nb_type value)
{
    return value;
}

template <class nb_first, class... nb_types>
void nb_send_text_(const char *function, const char *format, nb_first first, nb_types... others)
{
    int size = format ? snprintf(NULL, 0, format, first, others...) + 1 : 0;
    char *text = size > 0 ? (char *)malloc(size) : NULL;

    if (text)
        snprintf(text, size, format, first, others...);
    nb_send_text_(function, text);
    free(text);
}

/* Ten times a second for each label, and once when it is complete. */
inline bool nb_progress_is_due_(const char *label, bool is_complete)
{
    const unsigned slots = 61;
    static std::atomic<long long> last_marks[slots];
    unsigned hash = 0;
    timespec now;

    for (; *label; label++)
        hash = hash * 31 + (unsigned char)*label;
    clock_gettime(CLOCK_MONOTONIC, &now);

    long long mark = is_complete ? -1LL - hash : 1 + now.tv_sec * 10 + now.tv_nsec / 100000000;
    return last_marks[hash % slots].exchange(mark) != mark;
}

#endif
