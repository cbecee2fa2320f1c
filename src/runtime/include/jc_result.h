/* Shows the value of a snippet's last expression. Its names are ones that no macro will have. */
#ifdef _GLIBCXX_OSTREAM
#include <sstream>
#endif
#include <type_traits>

extern "C" void jc_result(const char *text) __attribute__((weak));

template <int jc_level> struct jc_rank : jc_rank<jc_level - 1> {
};
template <> struct jc_rank<0> {
};
template <bool jc_holds> using jc_when = typename std::enable_if<jc_holds>::type;

struct jc_result_sink {
    char jc_text[4096];
    size_t jc_used = 0;

    void jc_put(const char *jc_more)
    {
        while (*jc_more && jc_used < sizeof jc_text - 1)
            jc_text[jc_used++] = *jc_more++;
        jc_text[jc_used] = 0;
    }
    template <class... jc_types> void jc_print(const char *jc_format, jc_types... jc_values)
    {
        char jc_piece[64];
        snprintf(jc_piece, sizeof jc_piece, jc_format, jc_values...);
        jc_put(jc_piece);
    }
    /* With the fewest digits that read back as the same number. */
    template <class jc_type> void jc_real(jc_type jc_value)
    {
        char jc_piece[64];
        for (int jc_digits = 6; jc_digits <= 17; jc_digits++) {
            snprintf(jc_piece, sizeof jc_piece, "%.*g", jc_digits, (double)jc_value);
            if ((jc_type)strtod(jc_piece, 0) == jc_value)
                break;
        }
        jc_put(jc_piece);
    }
    void jc_quoted(const char *jc_value)
    {
        jc_put("\"");
        jc_put(jc_value);
        jc_put("\"");
    }
    template <class jc_type> void jc_any(const jc_type &jc_value)
    {
        jc_show(jc_value, jc_rank<9>());
    }
    template <class jc_type> void jc_member(const char *jc_before, const jc_type &jc_value)
    {
        jc_put(jc_before);
        if (std::is_integral<jc_type>::value)
            jc_any(jc_value + 0);
        else
            jc_any(jc_value);
    }
    template <class jc_iterator> void jc_range(jc_iterator jc_at, jc_iterator jc_end)
    {
        int jc_shown = 0;
        for (jc_put("{"); jc_at != jc_end && jc_shown < 100; ++jc_at) {
            jc_put(jc_shown++ ? ", " : "");
            jc_any(*jc_at);
        }
        jc_put(jc_at != jc_end ? ", ...}" : "}");
    }

    /* The highest rank that fits a type is chosen. */
    template <class jc_type>
    jc_when<std::is_arithmetic<jc_type>::value> jc_show(const jc_type &jc_value, jc_rank<9>)
    {
        if (std::is_same<jc_type, bool>::value)
            jc_put(jc_value ? "true" : "false");
        else if (std::is_same<jc_type, char>::value && isprint((unsigned char)jc_value))
            jc_print("'%c'", (int)jc_value);
        else if (std::is_floating_point<jc_type>::value)
            jc_real(jc_value);
        else if (std::is_signed<jc_type>::value)
            jc_print("%lld", (long long)jc_value);
        else
            jc_print("%llu", (unsigned long long)jc_value);
    }
    template <class jc_type>
    jc_when<std::is_enum<jc_type>::value> jc_show(const jc_type &jc_value, jc_rank<9>)
    {
        if (std::is_same<jc_type, cudaError_t>::value)
            jc_put(cudaGetErrorName((cudaError_t)jc_value));
        else
            jc_print("%lld", (long long)jc_value);
    }
    void jc_show(decltype(nullptr), jc_rank<9>) { jc_put("nullptr"); }
    template <class jc_type>
    jc_when<std::is_function<jc_type>::value> jc_show(jc_type &, jc_rank<9>)
    {
        jc_put("(a function; call it to see a value)");
    }
#ifdef JC_LIVE
    /* The first and last elements, of a type whose bytes are all that there is to it. */
    template <class jc_type>
    auto jc_elements(const jc_type *jc_start, size_t jc_bytes, jc_rank<1>)
        -> jc_when<!std::is_void<jc_type>::value && sizeof(jc_type)>
    {
        if (!__is_trivially_copyable(jc_type))
            return;

        const size_t jc_count = jc_bytes / sizeof(jc_type), jc_at_each_end = 3;
        jc_type *jc_copy = (jc_type *)aligned_alloc(alignof(jc_type), sizeof(jc_type));

        jc_print(", %zu element%s: {", jc_count, jc_count == 1 ? "" : "s");
        for (size_t jc_at = 0; jc_copy && jc_at < jc_count; jc_at++) {
            jc_put(jc_at ? ", " : "");
            if (jc_at == jc_at_each_end && jc_count > 2 * jc_at_each_end + 2) {
                jc_put("..., ");
                jc_at = jc_count - jc_at_each_end;
            }
            if (jc_live_read((void *)jc_copy, jc_start + jc_at, sizeof(jc_type)))
                jc_any(*jc_copy);
            else
                jc_put("?");
        }
        jc_put("}");
        free((void *)jc_copy);
    }

    void jc_elements(const volatile void *, size_t, jc_rank<0>) {}

    template <class jc_type>
    auto jc_pointee(jc_type *jc_pointer, jc_rank<1>)
        -> decltype(static_cast<const volatile void *>(jc_pointer), true)
    {
        size_t jc_bytes;
        const char *jc_kind = jc_live_pointee((const void *)jc_pointer, &jc_bytes);

        if (!jc_kind)
            return false;
        jc_print("%p, %zu bytes of ", (const void *)jc_pointer, jc_bytes);
        jc_print("%s memory", jc_kind);
        jc_elements(jc_pointer, jc_bytes, jc_rank<1>());
        return true;
    }
#endif

    template <class jc_type> bool jc_pointee(jc_type, jc_rank<0>)
    {
        return false;
    }

    /* A char * may be device memory, so only a const one is read. */
    template <class jc_type>
    jc_when<std::is_pointer<jc_type>::value> jc_show(const jc_type &jc_value, jc_rank<9>)
    {
        if (jc_pointee(jc_value, jc_rank<1>()))
            return;
        if (std::is_same<jc_type, const char *>::value && jc_value)
            jc_quoted((const char *)jc_value);
        else
            jc_print("%p", (const void *)jc_value);
    }
    template <class jc_type, size_t jc_size>
    void jc_show(const jc_type (&jc_value)[jc_size], jc_rank<9>)
    {
        if (std::is_same<jc_type, char>::value && memchr(jc_value, 0, jc_size))
            jc_quoted((const char *)jc_value);
        else
            jc_range(jc_value, jc_value + jc_size);
    }
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<8>) -> decltype(jc_quoted(jc_value.c_str()))
    {
        jc_quoted(jc_value.c_str());
    }
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<7>) -> decltype(void(*jc_value.begin()))
    {
        jc_range(jc_value.begin(), jc_value.end());
    }
#ifdef _GLIBCXX_OSTREAM
    /* What `std::cout << x` yields is of no interest. */
    template <class jc_type>
    jc_when<std::is_base_of<std::ios_base, jc_type>::value> jc_show(const jc_type &, jc_rank<8>)
    {
    }
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<6>)
        -> decltype(void(std::declval<std::ostream &>() << jc_value))
    {
        std::ostringstream jc_stream;
        jc_stream << jc_value;
        jc_put(jc_stream.str().c_str());
    }
#endif
    template <class jc_type>
    auto jc_tail(const jc_type &jc_value, jc_rank<2>)
        -> decltype(void(jc_value.z), void(jc_value.w))
    {
        jc_member(", ", jc_value.z);
        jc_member(", ", jc_value.w);
    }
    template <class jc_type>
    auto jc_tail(const jc_type &jc_value, jc_rank<1>) -> decltype(void(jc_value.z))
    {
        jc_member(", ", jc_value.z);
    }
    template <class jc_type> void jc_tail(const jc_type &, jc_rank<0>) {}
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<5>) -> decltype(void(jc_value.x + jc_value.y))
    {
        jc_member("(", jc_value.x);
        jc_member(", ", jc_value.y);
        jc_tail(jc_value, jc_rank<2>());
        jc_put(")");
    }
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<4>) -> decltype(void(jc_value.second))
    {
        jc_put("(");
        jc_any(jc_value.first);
        jc_put(", ");
        jc_any(jc_value.second);
        jc_put(")");
    }
    /* Thrust's references to device memory. */
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<3>)
        -> decltype(void(static_cast<typename jc_type::value_type>(jc_value)))
    {
        jc_any(static_cast<typename jc_type::value_type>(jc_value));
    }
    /* half and bfloat16. */
    template <class jc_type>
    auto jc_show(const jc_type &jc_value, jc_rank<2>)
        -> decltype(void(static_cast<float>(jc_value)))
    {
        jc_real(static_cast<float>(jc_value));
    }
    template <class jc_type> void jc_show(const jc_type &, jc_rank<0>)
    {
        jc_print("(an object of %zu bytes; give it an operator<< to see it)", sizeof(jc_type));
    }
};

/* A void expression takes the built-in comma instead, and shows nothing. */
template <class jc_type> void operator,(const jc_type &jc_value, jc_result_sink jc_sink)
{
    jc_sink.jc_any(jc_value);
    if (jc_sink.jc_used && jc_result)
        jc_result(jc_sink.jc_text);
    else if (jc_sink.jc_used)
        puts(jc_sink.jc_text);
}
