/* nb_load and its array. The decoding is left to the program in helpers/load. */
#ifndef JUPYTER_CUDA_LOADING_H
#define JUPYTER_CUDA_LOADING_H

#include "drawing.h"

/* Tells the notebook why the program ends. A program that a plain compiler has built lacks it. */
extern "C" void jc_giving_up_on_file(const char *nb_text) __attribute__((weak));

/* The length of each dimension, outermost first. */
struct nb_shape {
    int nb_rank_, nb_lengths_[32];

    int size() const { return nb_rank_; }
    int operator[](int nb_dimension) const { return nb_lengths_[nb_dimension]; }
    const int *begin() const { return nb_lengths_; }
    const int *end() const { return nb_lengths_ + nb_rank_; }
};

struct nb_extent_ {
    int width, height, channels;
    nb_shape shape;
};

[[noreturn]] inline void nb_give_up_(const char *nb_text)
{
    if (jc_giving_up_on_file)
        jc_giving_up_on_file(nb_text);
    else
        fprintf(stderr, "%s\n", nb_text);
    exit(EXIT_FAILURE);
}

/* Row-major numbers in host memory, which it owns. A copy has its own. */
template <class nb_type> class nb_array : public nb_extent_
{
public:
    nb_array() : nb_extent_(), nb_values_(NULL), nb_count_(0) {}

    /* Takes over memory from malloc. */
    nb_array(const nb_extent_ &nb_extent, void *nb_values)
        : nb_extent_(nb_extent), nb_values_(static_cast<nb_type *>(nb_values)),
          nb_count_((size_t)width * height * channels)
    {
    }

    nb_array(const nb_array &nb_other)
        : nb_extent_(nb_other), nb_values_(NULL), nb_count_(nb_other.nb_count_)
    {
        if (!nb_count_)
            return;
        nb_values_ = static_cast<nb_type *>(malloc(nb_count_ * sizeof(nb_type)));
        if (!nb_values_)
            nb_give_up_("There is not enough memory to copy an nb_array.");
        memcpy(nb_values_, nb_other.nb_values_, nb_count_ * sizeof(nb_type));
    }

    nb_array(nb_array &&nb_other) noexcept : nb_array() { nb_swap_(nb_other); }
    ~nb_array() { free(nb_values_); }

    nb_array &operator=(nb_array nb_other) noexcept
    {
        nb_swap_(nb_other);
        return *this;
    }

    size_t size() const { return nb_count_; }
    nb_type *data() { return nb_values_; }
    const nb_type *data() const { return nb_values_; }
    nb_type &operator[](size_t nb_index) { return nb_values_[nb_index]; }
    const nb_type &operator[](size_t nb_index) const { return nb_values_[nb_index]; }
    nb_type *begin() { return nb_values_; }
    const nb_type *begin() const { return nb_values_; }
    nb_type *end() { return nb_values_ + nb_count_; }
    const nb_type *end() const { return nb_values_ + nb_count_; }

private:
    nb_type *nb_values_;
    size_t nb_count_;

    void nb_swap_(nb_array &nb_other)
    {
        std::swap<nb_extent_>(*this, nb_other);
        std::swap(nb_values_, nb_other.nb_values_);
        std::swap(nb_count_, nb_other.nb_count_);
    }
};

/* `load` lies beside `draw`. Between single quotes, only a quote means anything to the shell. */
inline FILE *nb_start_load_(const char *nb_path, char nb_kind, int nb_size, int nb_channels)
{
    static const bool nb_has_draw = nb_find_draw_();
    const size_t nb_room = 128;
    char *nb_command = nb_has_draw ? (char *)malloc(nb_room + 4 * strlen(nb_path)) : NULL;

    if (!nb_command)
        return NULL;

    char *nb_end = nb_command + snprintf(nb_command, nb_room,
                                         "exec \"${JUPYTER_CUDA_DRAW%%/*}/load\" %c%d %d '",
                                         nb_kind, nb_size, nb_channels);
    for (; *nb_path; nb_path++) {
        *nb_end++ = *nb_path;
        if (*nb_path == '\'')
            nb_end = strcpy(nb_end, "\\''") + 3;
    }
    strcpy(nb_end, "'");

    FILE *nb_reply = popen(nb_command, "r");
    free(nb_command);
    return nb_reply;
}

inline bool nb_read_extent_(FILE *nb_reply, nb_extent_ &nb_extent)
{
    nb_shape &nb_found = nb_extent.shape;

    if (fscanf(nb_reply, "%d %d %d %d", &nb_extent.width, &nb_extent.height, &nb_extent.channels,
               &nb_found.nb_rank_) != 4 ||
        (size_t)nb_found.nb_rank_ > sizeof nb_found.nb_lengths_ / sizeof(int))
        return false;
    for (int nb_index = 0; nb_index < nb_found.nb_rank_; nb_index++)
        if (fscanf(nb_reply, "%d", &nb_found.nb_lengths_[nb_index]) != 1)
            return false;
    return fgetc(nb_reply) == '\n';
}

/* NULL on failure; `nb_cause` is then replaced if there is a better one. */
template <size_t nb_room>
void *nb_read_reply_(FILE *nb_reply, int nb_size, nb_extent_ &nb_extent, char (&nb_cause)[nb_room])
{
    char nb_word[sizeof "error "] = "";

    if (fgets(nb_word, sizeof nb_word, nb_reply) && strcmp(nb_word, "error ") == 0)
        nb_cause[fread(nb_cause, 1, nb_room - 1, nb_reply)] = '\0';
    if (strcmp(nb_word, "array ") != 0 || !nb_read_extent_(nb_reply, nb_extent))
        return NULL;

    size_t nb_bytes = (size_t)nb_extent.width * nb_extent.height * nb_extent.channels * nb_size;
    void *nb_values = malloc(nb_bytes ? nb_bytes : 1);
    if (!nb_values)
        strcpy(nb_cause, "there is not enough memory.");
    else if (fread(nb_values, 1, nb_bytes, nb_reply) == nb_bytes)
        return nb_values;
    free(nb_values);
    return NULL;
}

inline void *nb_load_values_(const char *nb_path, char nb_kind, int nb_size, int nb_channels,
                             nb_extent_ &nb_extent)
{
    char nb_cause[2048] = "jupyter-cuda's load program ended without an answer.", nb_text[3200];

    if (!nb_path)
        nb_give_up_("nb_load was given a null pointer for its path.");

    FILE *nb_reply = nb_start_load_(nb_path, nb_kind, nb_size, nb_channels);
    void *nb_values = nb_reply ? nb_read_reply_(nb_reply, nb_size, nb_extent, nb_cause) : NULL;
    if (nb_reply)
        pclose(nb_reply);
    else
        strcpy(nb_cause, "jupyter-cuda's load program did not start. Set JUPYTER_CUDA_DRAW to the "
                         "path of the draw program beside it.");
    if (nb_values)
        return nb_values;
    snprintf(nb_text, sizeof nb_text, "nb_load cannot read \"%.1000s\": %s", nb_path, nb_cause);
    nb_give_up_(nb_text);
}

/*
 * A PNG, JPEG or .npy file. An image is converted to 1, 3 or 4 channels if they are given, and runs
 * from 0 to 1 in floating point. A file that cannot be read ends the program.
 */
template <class nb_type = unsigned char>
nb_array<nb_type> nb_load(const char *nb_path, int nb_channels = 0)
{
    static_assert(std::is_arithmetic<nb_type>::value && sizeof(nb_type) <= sizeof(double),
                  "nb_load<T> takes bool, an integer type, float or double");
    const char nb_kind = std::is_same<nb_type, bool>::value       ? 'b'
                         : std::is_floating_point<nb_type>::value ? 'f'
                         : std::is_signed<nb_type>::value         ? 'i'
                                                                  : 'u';
    nb_extent_ nb_extent = nb_extent_();
    void *nb_values = nb_load_values_(nb_path, nb_kind, sizeof(nb_type), nb_channels, nb_extent);

    return nb_array<nb_type>(nb_extent, nb_values);
}

/* For std::string and std::filesystem::path. */
template <class nb_type = unsigned char, class nb_string,
          class = decltype(std::declval<const nb_string &>().c_str())>
nb_array<nb_type> nb_load(const nb_string &nb_path, int nb_channels = 0)
{
    return nb_load<nb_type>(nb_path.c_str(), nb_channels);
}

#endif
