/* What counts statements for --hotspots. Where these are declared, the rewriter inserts calls. */
#ifndef JC_COUNTING_H
#define JC_COUNTING_H

#include "qualifiers.h"

#include <stdint.h>

#define JC_HOOK __attribute__((leaf, nothrow))

JC_BEGIN_C

/* `number` tells the statements of a file apart. `loops` of its function lie around it. */
JC_HOOK void jc_count_statement(const char *file, unsigned line, unsigned number, unsigned loops);
/* Ends a turn of the innermost of so many loops. */
JC_HOOK void jc_count_turn(unsigned loops);
/* Around a function's body. The second takes what the first has returned. */
JC_HOOK uint64_t jc_count_call(void);
JC_HOOK void jc_count_return(uint64_t caller);

JC_END_C

#ifdef __cplusplus
/* A lambda may be evaluated at compile time without saying so, which these must not prevent. */
namespace jc_count
{

JC_INLINE constexpr bool statement(const char *file, unsigned line, unsigned number, unsigned loops)
{
    return __builtin_is_constant_evaluated() ||
           (jc_count_statement(file, line, number, loops), true);
}

JC_INLINE constexpr bool turn(unsigned loops)
{
    return __builtin_is_constant_evaluated() || (jc_count_turn(loops), true);
}

JC_INLINE constexpr uint64_t call()
{
    return __builtin_is_constant_evaluated() ? 0 : jc_count_call();
}

} // namespace jc_count

/* The attribute that calls it takes no qualified name. */
JC_INLINE constexpr bool jc_count_leave(const uint64_t *caller)
{
    return __builtin_is_constant_evaluated() || (jc_count_return(*caller), true);
}
#endif

#endif
