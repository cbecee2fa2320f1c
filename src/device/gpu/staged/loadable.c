/* Judges by the symbols of the compiled object, which no macro can hide. */
#include "device/gpu/staged/loadable.h"

#include "base/files.h"
#include "compile/dependencies.h"

#include <ctype.h>
#include <elf.h>
#include <string.h>

/*
 * They start processes, look at their own, or must act before the driver and its threads start. A
 * thread that a constructor waits for could need the lock that dlopen() holds meanwhile.
 */
static const char CALLS_THAT_NEED_A_PROCESS[] =
    "fork vfork _Fork forkpty clone daemon system popen posix_spawn posix_spawnp wordexp "
    "execl execle execlp execv execve execvp execvpe fexecve readlink readlinkat getauxval "
    "setenv putenv unsetenv clearenv environ __environ sigprocmask pthread_sigmask sigwait "
    "signalfd sched_setaffinity setrlimit setrlimit64 mlockall unshare setuid pthread_exit "
    "cudaSetDeviceFlags cudaInitDevice cudaSetValidDevices cudaGetDriverEntryPoint "
    "cudaGetDriverEntryPointByVersion pthread_create thrd_create argp_parse";

/* Only an executable's own take the place of libc's. */
static const char REPLACEMENTS[] = "malloc calloc realloc free";

static const char KNOWN_LIBRARIES[] =
    "m pthread rt dl gomp stdc++ cudadevrt cublas cublasLt curand cufft cufftw cusparse cusolver";

static bool is_harmless(const Elf64_Sym *symbol, const char *name)
{
    bool is_driver_call = text_starts(name, "cu") && isupper((unsigned char)name[2]);

    if (symbol->st_shndx != SHN_UNDEF)
        return !text_is_among(name, REPLACEMENTS);
    return !is_driver_call && !strstr(name, "6thread15_M_start_thread") &&
           !text_is_among(name, CALLS_THAT_NEED_A_PROCESS);
}

/* Copies item `index` of the array at `offset`, if the file is long enough to have it. */
static bool read_item(const struct buf *file, size_t offset, size_t index, void *item, size_t size)
{
    if (offset > file->length || index >= (file->length - offset) / size)
        return false;
    memcpy(item, file->data + offset + index * size, size);
    return true;
}

static bool has_main_and_only_harmless(const struct buf *file, const Elf64_Shdr *table,
                                       const Elf64_Shdr *names)
{
    bool has_main = false;
    Elf64_Sym symbol;

    for (size_t i = table->sh_info; i < table->sh_size / sizeof symbol; i++) {
        if (!read_item(file, table->sh_offset, i, &symbol, sizeof symbol) ||
            names->sh_offset + symbol.st_name >= file->length)
            return false;

        const char *name = file->data + names->sh_offset + symbol.st_name;
        if (!is_harmless(&symbol, name))
            return false;
        has_main |= text_equal(name, "main") && symbol.st_shndx != SHN_UNDEF &&
                    ELF64_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
    }
    return has_main;
}

static bool symbols_are_safe(const struct buf *file)
{
    Elf64_Ehdr header;
    Elf64_Shdr table, names;

    if (!read_item(file, 0, 0, &header, sizeof header) || header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    for (size_t i = 0; i < header.e_shnum; i++)
        if (read_item(file, header.e_shoff, i, &table, sizeof table) && table.sh_type == SHT_SYMTAB)
            return read_item(file, header.e_shoff, table.sh_link, &names, sizeof names) &&
                   has_main_and_only_harmless(file, &table, &names);
    return false;
}

bool loadable_is_safe(const char *object, const struct flags *flags)
{
    static const char OWN_FILE[] = "/proc/self/";
    struct strv libraries = STRV_INIT, host = STRV_INIT;
    struct buf file = BUF_INIT;
    bool ok = file_read(object, &file) && symbols_are_safe(&file) &&
              !memmem(buf_text(&file), file.length, OWN_FILE, strlen(OWN_FILE));

    /* From gcc 13, these flush denormals to zero only in an executable. */
    dependencies_option_values(flags, "Xcompiler", &host);
    ok &= !strv_contains(&host, "-ffast-math") && !strv_contains(&host, "-Ofast");
    strv_release(&host);

    dependencies_option_values(flags, "l", &libraries);
    for (size_t i = 0; i < libraries.count; i++)
        ok &= text_is_among(libraries.items[i], KNOWN_LIBRARIES);
    strv_release(&libraries);
    buf_release(&file);
    return ok;
}
