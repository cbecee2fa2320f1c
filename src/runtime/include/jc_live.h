/* Keeps a live cell's variables, and finds earlier ones. Its names are ones that no macro will
 * have. */
struct jc_kept {
    const volatile void *jc_address;
    size_t jc_size;
    const char *jc_type;
    void (*jc_destroy)(void *, size_t);
    bool jc_is_reference, jc_is_plain, jc_may_point, jc_is_const;
};

extern "C" void *jc_live_address(int jc_slot);
extern "C" void *jc_live_blank(size_t jc_size);
extern "C" int jc_live_keep(int jc_slot, const jc_kept *jc_variable, const size_t *jc_extents);
extern "C" const char *jc_live_pointee(const void *jc_pointer, size_t *jc_bytes);
extern "C" bool jc_live_read(void *jc_to, const void *jc_from, size_t jc_size);
extern "C" void jc_live_rest(int jc_status) __attribute__((noreturn));

template <class jc_any> jc_any *jc_no_such(jc_any &)
{
    return 0;
}

template <class jc_any> struct jc_about {
    typedef jc_any jc_type;
    enum { jc_is_reference = 0, jc_is_const = 0 };
};
template <class jc_any> struct jc_about<const jc_any> : jc_about<jc_any> {
    typedef const jc_any jc_type;
    enum { jc_is_const = 1 };
};
template <class jc_any> struct jc_about<jc_any &> : jc_about<jc_any> {
    enum { jc_is_reference = 1 };
};
template <class jc_any> struct jc_about<jc_any &&> : jc_about<jc_any &> {
};

template <class jc_any> using jc_unbound = typename jc_about<jc_any>::jc_type;

template <class jc_any> void jc_destroy_one(jc_any &jc_object)
{
    jc_object.~jc_any();
}

template <class jc_any, size_t jc_count> void jc_destroy_one(jc_any (&jc_array)[jc_count])
{
    for (size_t jc_at = jc_count; jc_at--;)
        jc_destroy_one(jc_array[jc_at]);
}

template <class jc_any, bool jc_is_owned> struct jc_owner {
    static void jc_destroy(void *, size_t) {}
};
template <class jc_any> struct jc_owner<jc_any, true> {
    static void jc_destroy(void *jc_start, size_t jc_size)
    {
        for (size_t jc_at = jc_size / sizeof(jc_any); jc_at--;)
            jc_destroy_one(((jc_any *)jc_start)[jc_at]);
    }
};

template <class jc_any> const char *jc_name_of()
{
    return __PRETTY_FUNCTION__;
}

/* Of an array, `jc_first` is the first element, since one of variable length has no type. */
template <bool jc_is_reference, bool jc_is_owned, class jc_any, class... jc_sizes>
int jc_keep(int jc_slot, jc_any &jc_first, size_t jc_size, jc_sizes... jc_extent)
{
    const size_t jc_extents[] = {jc_extent..., 0};
    const jc_kept jc_variable = {__builtin_addressof(jc_first),
                                 jc_size,
                                 jc_name_of<jc_any>(),
                                 jc_owner < jc_any,
                                 jc_is_owned && !jc_is_reference > ::jc_destroy,
                                 jc_is_reference,
                                 __is_trivially_copyable(jc_any),
                                 __alignof__(jc_any) >= sizeof(void *),
                                 jc_about<jc_any>::jc_is_const != 0};

    return jc_live_keep(jc_slot, &jc_variable, jc_extents);
}

/* Takes the value of a return statement, which would destroy the cell's variables. */
struct jc_leaver {
    int operator=(int jc_status) { jc_live_rest(jc_status); }
};
