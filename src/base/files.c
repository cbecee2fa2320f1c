/* Files, folders and paths. */
#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_close(int *fd)
{
    int saved = errno;

    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = saved;
}

bool file_read_waiting(const char *path, size_t most, struct buf *out)
{
    char chunk[65536];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = 0;

    if (fd < 0)
        return false;
    while (out->length <= most &&
           ((got = read(fd, chunk, sizeof chunk)) > 0 || (got < 0 && errno == EINTR)))
        buf_add(out, chunk, got > 0 ? (size_t)got : 0);
    file_close(&fd);
    return got >= 0;
}

bool file_read(const char *path, struct buf *out)
{
    struct stat status;

    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return true;
    return file_read_waiting(path, SIZE_MAX, out);
}

bool file_write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);

        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* For a device or a pipe, which must not be replaced by a file. */
static bool write_in_place(const char *path, const void *bytes, size_t length)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = fd >= 0 && file_write_all(fd, bytes, length);

    file_close(&fd);
    return ok;
}

/* `old` is the file whose mode it takes, or NULL. */
static bool fill(int fd, const void *bytes, size_t length, const struct stat *old)
{
    if (fd >= 0 && old)
        fchmod(fd, old->st_mode & 07777);
    return fd >= 0 && file_write_all(fd, bytes, length);
}

/* Gets its name only when it is whole, so that not even a SIGKILL leaves half of it. */
static bool write_unseen(const char *path, const void *bytes, size_t length, const struct stat *old)
{
    char *folder = path_parent(path);
    int fd = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    char *unnamed = xasprintf("/proc/self/fd/%d", fd);
    bool ok = fill(fd, bytes, length, old) &&
              linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;

    file_close(&fd);
    free(unnamed);
    free(folder);
    return ok;
}

/* For file systems without O_TMPFILE, such as NFS, which tells of a full disk only at close(). */
static bool write_new(const char *path, const void *bytes, size_t length, const struct stat *old)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fill(fd, bytes, length, old))
        return close(fd) == 0;
    file_close(&fd);
    return false;
}

bool file_write(const char *path, const void *bytes, size_t length)
{
    struct stat old;
    bool replacing = stat(path, &old) == 0;

    if (replacing && !S_ISREG(old.st_mode))
        return write_in_place(path, bytes, length);
    if (replacing && access(path, W_OK) != 0)
        return false;

    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    char *folder = path_parent(target);
    char *draft = xasprintf("%s/.jupyter-cuda-%ld.tmp", folder, (long)getpid());

    unlink(draft);
    bool ok = (write_unseen(draft, bytes, length, replacing ? &old : NULL) ||
               write_new(draft, bytes, length, replacing ? &old : NULL)) &&
              rename(draft, target) == 0;

    int saved = errno;
    if (!ok)
        unlink(draft);
    free(draft);
    free(folder);
    free(resolved);
    errno = saved;
    return ok;
}

bool file_copy(const char *from, const char *to)
{
    struct buf contents = BUF_INIT;
    bool ok = file_read(from, &contents) && file_write(to, contents.data, contents.length);

    buf_release(&contents);
    return ok;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_program(const char *path)
{
    return access(path, X_OK) == 0 && !file_is_folder(path);
}

bool folder_create(const char *path, mode_t mode)
{
    char *partial = xstrdup(path);

    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, mode);
        *slash = '/';
    }
    free(partial);
    return mkdir(path, mode) == 0 || (errno == EEXIST && file_is_folder(path));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void folder_glob(const char *folder, const char *pattern, struct strv *paths)
{
    struct buf whole = BUF_INIT;
    glob_t found;

    for (; *folder; folder++)
        buf_addf(&whole, "%s%c", strchr("*?[{\\", *folder) ? "\\" : "", *folder);
    buf_addf(&whole, "/%s", pattern);
    if (glob(buf_text(&whole), GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            strv_push(paths, found.gl_pathv[i]);
        globfree(&found);
    }
    buf_release(&whole);
}

char *path_join(const char *folder, const char *path)
{
    if (path[0] == '/')
        return xstrdup(path);
    return xasprintf("%s%s%s", folder, text_ends(folder, "/") ? "" : "/", path);
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return xstrdup(".");
    return xstrndup(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');

    return dot ? dot : "";
}

const char *path_below(const char *path, const char *folder)
{
    const char *rest = text_after(path, folder);

    if (rest && text_ends(folder, "/"))
        return rest;
    return rest && *rest == '/' ? rest + 1 : NULL;
}

char *path_find_program(const char *name)
{
    const char *search = getenv("PATH");
    struct strv folders = STRV_INIT;
    char *found = NULL;

    if (strchr(name, '/'))
        return file_is_program(name) ? xstrdup(name) : NULL;
    strv_split(&folders, search ? search : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count && !found; i++) {
        found = path_join(folders.items[i], name);
        if (!file_is_program(found)) {
            free(found);
            found = NULL;
        }
    }
    strv_release(&folders);
    return found;
}
