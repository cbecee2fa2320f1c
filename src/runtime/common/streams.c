/* Makes a program's output reach the notebook as it is printed. */
#include "common/event_kinds.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Line buffering would still hold back prompts and \r progress lines. */
__attribute__((constructor(101))) static void unbuffer_stdout(void)
{
    struct stat out;

    if (getenv(JC_SOCKET_VARIABLE) && fstat(STDOUT_FILENO, &out) == 0 && !S_ISREG(out.st_mode))
        setvbuf(stdout, NULL, _IONBF, 0);
}

/* std::ios::sync_with_stdio(false) would give std::cout a buffer of its own, so it does nothing. */
bool __wrap__ZNSt8ios_base15sync_with_stdioEb(bool synchronize)
{
    static bool synchronized = true;
    bool previous = synchronized;

    synchronized = synchronize;
    return previous;
}
