/* Stands in for the header of this name in NVIDIA's samples: options such as --size=4, and files.
 */
#if __has_include_next(<helper_string.h>)
#include_next <helper_string.h>
#elif !defined(COMMON_HELPER_STRING_H_)
#define COMMON_HELPER_STRING_H_

/* Programs lean on the real header having included all of these. */
#include <fstream>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <strings.h>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif
#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif

/* What follows the name in the last option that has it, or NULL. Dashes and case do not count. */
inline const char *jc_option_rest(int argc, const char **argv, const char *name, bool whole_name)
{
    size_t length = whole_name ? strcspn(name, "=") : strlen(name);

    for (int i = argc - 1; i > 0; i--) {
        const char *word = argv[i] + strspn(argv[i], "-");

        if (strncasecmp(word, name, length) == 0 &&
            (!whole_name || !word[length] || word[length] == '='))
            return word + length;
    }
    return nullptr;
}

/* The 4 of --size=4; or of -size4, where no option has just that name. NULL without either. */
inline const char *jc_option_value(int argc, const char **argv, const char *name)
{
    const char *rest = jc_option_rest(argc, argv, name, true);

    if (!rest)
        rest = jc_option_rest(argc, argv, name, false);
    return rest ? rest + (*rest == '=') : nullptr;
}

inline bool checkCmdLineFlag(int argc, const char **argv, const char *name)
{
    return jc_option_rest(argc, argv, name, true) != nullptr;
}

inline int getCmdLineArgumentInt(int argc, const char **argv, const char *name)
{
    const char *value = jc_option_value(argc, argv, name);

    return value ? atoi(value) : 0;
}

inline float getCmdLineArgumentFloat(int argc, const char **argv, const char *name)
{
    const char *value = jc_option_value(argc, argv, name);

    return value ? (float)atof(value) : 0;
}

inline bool getCmdLineArgumentString(int argc, const char **argv, const char *name, char **value)
{
    *value = const_cast<char *>(jc_option_value(argc, argv, name));
    return *value != nullptr;
}

/* Reads a whole number, whatever the type. */
template <class Value>
bool getCmdLineArgumentValue(int argc, const char **argv, const char *name, Value *value)
{
    const char *text = jc_option_value(argc, argv, name);

    if (text && *text)
        *value = (Value)atoi(text);
    return text != nullptr;
}

/* Looks here and beside the program, and in a folder "data" of each. To be freed; or NULL. */
inline char *sdkFindFilePath(const char *name, const char *program)
{
    std::string own = program ? program : "";

    own.erase(own.rfind('/') + 1);
    for (const std::string &folder : {std::string(), std::string("data/"), own, own + "data/"})
        if (std::ifstream(folder + name))
            return strdup((folder + name).c_str());
    return nullptr;
}

#endif
