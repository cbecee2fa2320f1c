/* The two private folders of a process: one that goes at exit, and the cache. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include "base/error.h"

struct scratch {
    char *path; /* short, and free of any character that a shell would act on */
    int lock;   /* held while the folder is in use, so that the next start can tell a dead one */
};

/* Also removes the folders that killed processes of this user have left behind. */
bool scratch_create(struct scratch *scratch, struct error *err);
void scratch_remove(struct scratch *scratch);

/* A new empty folder in `scratch`, to be freed; NULL on failure. */
char *scratch_subfolder(const char *scratch, struct error *err);

/* The user's cache; or one in `scratch`, if that is unusable or somebody else's. To be freed. */
char *cache_folder(const char *scratch);

#endif
