/* The two private folders of a process. */
#include "base/scratch.h"

#include "base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The event socket's path must fit the 108 bytes of a socket address. */
enum { LONGEST_ROOT = 60 };

static const char PLAIN_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
/* Made once the lock is held, so that a folder that is being set up never looks dead. */
static const char IN_USE_MARK[] = "locked";

static bool is_ours(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* A user may have a folder of such a name too: a download unpacks as jupyter-cuda-master. */
static bool is_scratch(const char *path)
{
    struct stat status;

    return is_ours(path) && lstat(path, &status) == 0 && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

static void remove_dead_folders(const char *root)
{
    struct strv marks = STRV_INIT;
    char *pattern = xasprintf("jupyter-cuda-?????\?/%s", IN_USE_MARK);

    folder_glob(root, pattern, &marks);
    for (size_t i = 0; i < marks.count; i++) {
        char *folder = path_parent(marks.items[i]);
        int lock = is_scratch(folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;

        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
            folder_remove(folder);
        file_close(&lock);
        free(folder);
    }
    strv_release(&marks);
    free(pattern);
}

static bool suits(const char *root)
{
    struct statvfs disk;

    return strlen(root) <= LONGEST_ROOT && !root[strspn(root, PLAIN_CHARACTERS)] &&
           statvfs(root, &disk) == 0 && !(disk.f_flag & ST_NOEXEC) && disk.f_bavail > 0;
}

static bool create_in(const char *root, struct scratch *scratch)
{
    char *path = path_join(root, "jupyter-cuda-XXXXXX");

    remove_dead_folders(root);
    if (!mkdtemp(path)) {
        free(path);
        return false;
    }
    *scratch = (struct scratch){path, open(path, O_RDONLY | O_CLOEXEC)};
    if (flock(scratch->lock, LOCK_EX) == 0) {
        char *mark = path_join(path, IN_USE_MARK);

        file_write(mark, "", 0);
        free(mark);
    }
    return true;
}

bool scratch_create(struct scratch *scratch, struct error *err)
{
    const char *const roots[] = {getenv("TMPDIR"), "/tmp", "/var/tmp", getenv("XDG_RUNTIME_DIR"),
                                 getenv("HOME")};
    bool created = false;

    for (size_t i = 0; i < COUNT_OF(roots) && !created; i++) {
        char *root = roots[i] ? realpath(roots[i], NULL) : NULL;

        created = root && suits(root) && create_in(root, scratch);
        free(root);
    }
    return created || error_set(err, "no temporary folder is writable and allows programs to run; "
                                     "set TMPDIR to one that does");
}

void scratch_remove(struct scratch *scratch)
{
    folder_remove(scratch->path);
    file_close(&scratch->lock);
    xreplace(&scratch->path, NULL);
}

char *scratch_subfolder(const char *scratch, struct error *err)
{
    char *path = path_join(scratch, "XXXXXX");

    /* A cleaner of old temporary files may have taken it from a kernel that ran for days. */
    mkdir(scratch, 0700);
    if (is_ours(scratch) && mkdtemp(path))
        return path;
    error_set_errno(err, "cannot create a temporary folder");
    free(path);
    return NULL;
}

/* Whoever owns the link or the folder around it can put another cache in its place at any time. */
static bool is_private(const char *path)
{
    char *around = path_parent(path);
    struct stat parent, link, folder;
    bool ok = stat(around, &parent) == 0 && lstat(path, &link) == 0 && stat(path, &folder) == 0 &&
              (parent.st_uid == geteuid() || parent.st_uid == 0) && link.st_uid == geteuid() &&
              folder.st_uid == geteuid() && !(folder.st_mode & (S_IWGRP | S_IWOTH));

    /* It holds the text of cells, which others should not read either. */
    if (ok && (folder.st_mode & (S_IRWXG | S_IRWXO)))
        ok = chmod(path, 0700) == 0;
    free(around);
    return ok && access(path, W_OK) == 0;
}

char *cache_folder(const char *scratch)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *path = NULL;

    if (base && base[0] == '/')
        path = path_join(base, "jupyter-cuda");
    else if (home && home[0] == '/')
        path = path_join(home, ".cache/jupyter-cuda");
    if (path && folder_create(path, 0700) && is_private(path))
        return path;
    free(path);
    path = path_join(scratch, "cache");
    folder_create(path, 0700);
    return path;
}
