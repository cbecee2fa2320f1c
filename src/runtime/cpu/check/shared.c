/* Where shared memory lies for a worker, and the dynamic array itself. */
#include "cpu/check/shared.h"

#include "cpu/memory/allocation.h"
#include "cpu/profile/sampling.h"
#include "cpu/util.h"

#include <string.h>

enum { WIDEST_ACCESS_WORDS = 4 };

#define TEXT(number) TEXT_OF_EXPANDED(number)
#define TEXT_OF_EXPANDED(number) #number

/* In assembly, since C cannot name an address in the middle of an object. */
__asm__(".pushsection .tbss,\"awT\",%nobits\n"
        ".balign 128\n"
        ".zero " TEXT(
            JC_DYNAMIC_FRONT_GAP) "\n"
                                  ".globl jc_dynamic_shared\n"
                                  ".type jc_dynamic_shared, %object\n"
                                  "jc_dynamic_shared: .zero " TEXT(
                                      JC_DYNAMIC_SPACE) "\n"
                                                        ".size jc_dynamic_shared, " TEXT(
                                                            JC_DYNAMIC_SPACE) "\n"
                                                                              ".popsection\n");

static void make_shadow(struct jc_region *region)
{
    region->uses = jc_calloc(region->size, 1);
    region->cells = jc_map((region->size / 4 + WIDEST_ACCESS_WORDS) * sizeof *region->cells);
    region->leftovers = jc_map(region->size);
    if (!region->cells || !region->leftovers)
        jc_die("ran out of memory");
}

static void add_region(struct jc_block_checks *checks, const struct jc_module *module)
{
    struct jc_region region = {.size = module->shared_size, .module = module};

    make_shadow(&region);
    for (size_t i = 0; i < module->variable_count; i++) {
        const struct jc_variable *variable = &module->variables[i];

        /* Those with no name are the compiler's flags for constructors that have run. */
        if (variable->kind == JC_VARIABLE_SHARED)
            memset(region.uses + variable->address,
                   variable->name[0] ? JC_BYTE_SHARED : JC_BYTE_UNCHECKED, variable->size);
    }
    checks->regions = jc_grow(checks->regions, checks->region_count, sizeof region);
    checks->regions[checks->region_count++] = region;
}

static void size_dynamic_array(struct jc_region *region, size_t bytes)
{
    if (!region->uses) {
        region->size = JC_DYNAMIC_FRONT_GAP + JC_DYNAMIC_SPACE;
        make_shadow(region);
    }

    unsigned char *uses = region->uses + JC_DYNAMIC_FRONT_GAP;
    if (uses[bytes] != JC_BYTE_GAP)
        memset(uses + bytes, JC_BYTE_GAP, strlen((const char *)uses + bytes));
    else if (bytes && uses[bytes - 1] == JC_BYTE_GAP)
        memset(uses, JC_BYTE_SHARED, bytes);
    region->base = (uintptr_t)jc_dynamic_shared - JC_DYNAMIC_FRONT_GAP;
}

void jc_shared_enter(struct jc_block *block)
{
    struct jc_block_checks *checks = &block->checks;
    const struct jc_module *own = jc_module_of(block->launch->kernel);

    if (jc_program.checks == JC_CHECKS_OFF)
        return;
    /* New modules join the list at its front. */
    const struct jc_module *newest_known = checks->region_count ? checks->newest_module : NULL;
    for (const struct jc_module *module = jc_program.modules; module != newest_known;
         module = module->next)
        add_region(checks, module);
    checks->newest_module = jc_program.modules;

    for (size_t i = 0; i < checks->region_count; i++) {
        checks->regions[i].base = (uintptr_t)checks->regions[i].module->shared_address();
        if (checks->regions[i].module == own)
            checks->shared[0] = checks->regions[i];
    }
    size_dynamic_array(&checks->dynamic, block->launch->shape.dynamic_shared);
    checks->shared[1] = checks->dynamic;
    if (jc_sampling_is_on())
        checks->shared[0].size = checks->shared[1].size = 0;
}

const struct jc_region *jc_shared_region(const struct jc_block *block, const void *address)
{
    const struct jc_block_checks *checks = &block->checks;

    if ((uintptr_t)address - checks->dynamic.base < checks->dynamic.size)
        return &checks->dynamic;
    for (size_t i = 0; i < checks->region_count; i++)
        if ((uintptr_t)address - checks->regions[i].base < checks->regions[i].size)
            return &checks->regions[i];
    return NULL;
}

/* Running past an end is far more common than starting before a beginning. */
static void consider(struct jc_shared_place *nearest, struct jc_shared_place place,
                     uintptr_t address)
{
    enum { UNDERRUN_PENALTY = 4 };

    if (address < place.start)
        place.distance = (place.start - address) * UNDERRUN_PENALTY;
    else if (address >= place.start + place.size)
        place.distance = address - place.start - place.size + 1;
    if (place.distance < nearest->distance)
        *nearest = place;
}

struct jc_shared_place jc_shared_nearest(const struct jc_block *block, const void *address)
{
    struct jc_shared_place nearest = {.distance = SIZE_MAX};
    struct jc_shared_place dynamic = {.start = (uintptr_t)jc_dynamic_shared,
                                      .size = block->launch->shape.dynamic_shared};
    const struct jc_region *region = jc_shared_region(block, address);

    consider(&nearest, dynamic, (uintptr_t)address);
    if (region && !region->module)
        return nearest;
    for (const struct jc_module *module = jc_program.modules; module; module = module->next) {
        for (size_t i = 0; i < module->variable_count; i++) {
            const struct jc_variable *variable = &module->variables[i];

            if (variable->kind == JC_VARIABLE_SHARED && variable->name[0])
                consider(&nearest,
                         (struct jc_shared_place){
                             variable, (uintptr_t)module->shared_address() + variable->address,
                             .size = variable->size},
                         (uintptr_t)address);
        }
    }
    return nearest;
}

enum jc_space jc_address_space(const void *address)
{
    const struct jc_allocation *allocation = jc_allocation_at(address);

    if (allocation)
        return allocation->variable && allocation->variable->kind == JC_VARIABLE_CONSTANT
                   ? JC_SPACE_CONSTANT
                   : JC_SPACE_GLOBAL;
    if (jc_self && jc_stacks_hold(&jc_self->stacks, address))
        return JC_SPACE_LOCAL;
    return jc_self && jc_shared_nearest(jc_self, address).distance == 0 ? JC_SPACE_SHARED
                                                                        : JC_SPACE_GLOBAL;
}
