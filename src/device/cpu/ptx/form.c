/* Finds the forms that an instruction's name and modifiers fit. */
#include "device/cpu/ptx/form.h"

#include "base/alloc.h"
#include "base/text.h"

#include <string.h>

enum { MOST_WORDS = 16 };

static const struct ptx_form *const tables[] = {ptx_memory_forms, ptx_thread_forms,
                                                ptx_integer_forms, ptx_real_forms};

static const struct {
    const char *name, *value;
} special_registers[] = {
    {"%tid.x", "::threadIdx.x"},
    {"%tid.y", "::threadIdx.y"},
    {"%tid.z", "::threadIdx.z"},
    {"%ntid.x", "::blockDim.x"},
    {"%ntid.y", "::blockDim.y"},
    {"%ntid.z", "::blockDim.z"},
    {"%ctaid.x", "::blockIdx.x"},
    {"%ctaid.y", "::blockIdx.y"},
    {"%ctaid.z", "::blockIdx.z"},
    {"%nctaid.x", "::gridDim.x"},
    {"%nctaid.y", "::gridDim.y"},
    {"%nctaid.z", "::gridDim.z"},
    {"%laneid", "jc_lane()"},
    {"%lanemask_eq", "1u << jc_lane()"},
    {"%lanemask_lt", "(1u << jc_lane()) - 1"},
    {"%lanemask_le", "(2u << jc_lane()) - 1"},
    {"%lanemask_ge", "~0u << jc_lane()"},
    {"%lanemask_gt", "~1u << jc_lane()"},
    {"%warpid", "jc_ptx_special(JC_PTX_warpid)"},
    {"%nwarpid", "jc_ptx_special(JC_PTX_nwarpid)"},
    {"%smid", "jc_ptx_special(JC_PTX_smid)"},
    {"%nsmid", "jc_ptx_special(JC_PTX_nsmid)"},
    {"%gridid", "jc_ptx_special(JC_PTX_gridid)"},
    {"%dynamic_smem_size", "jc_ptx_special(JC_PTX_dynamic_smem_size)"},
    {"%total_smem_size", "jc_ptx_special(JC_PTX_total_smem_size)"},
    {"%clock", "(unsigned)jc_clock()"},
    {"%clock_hi", "jc_clock() >> 32"},
    {"%clock64", "jc_clock()"},
    {"%globaltimer_lo", "(unsigned)jc_ptx_timer()"},
    {"%globaltimer_hi", "jc_ptx_timer() >> 32"},
    {"%globaltimer", "jc_ptx_timer()"},
};

const char *ptx_form_special_register(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(special_registers); i++)
        if (text_equal(special_registers[i].name, name))
            return special_registers[i].value;
    return NULL;
}

/* Whether the word is among the choices, which end at a space or a question mark. */
static bool choose(const char *choices, struct ptx_span word, struct ptx_choice *choice)
{
    for (const char *at = choices;; at++) {
        size_t length = strcspn(at, "(,? ");
        bool is_chosen = length == word.length && memcmp(at, word.text, length) == 0;
        struct ptx_span meaning = {0};

        at += length;
        if (*at == '(') {
            meaning = (struct ptx_span){at + 1, strcspn(at + 1, ")")};
            at += meaning.length + 2;
        }
        if (is_chosen)
            *choice = (struct ptx_choice){word, meaning};
        if (is_chosen || *at != ',')
            return is_chosen;
    }
}

static bool fits(struct ptx_match *match, const struct ptx_span *words, size_t count)
{
    unsigned taken = 0;
    size_t after_types = 0;

    for (const char *group = match->form->pattern, *end; *group; group = end + (*end == ' ')) {
        bool is_name = group == match->form->pattern, has_label = group[1] == ':';
        bool is_type = has_label && group[0] >= 'T' && group[0] <= 'W';
        size_t i = is_type ? after_types : 0, limit = is_name ? 1 : count;
        struct ptx_choice choice = {0};

        end = group + strcspn(group, " ");
        while (i < limit &&
               (taken >> i & 1 || !choose(group + (has_label ? 2 : 0), words[i], &choice)))
            i++;
        if (i >= limit && end[-1] != '?')
            return false;
        if (is_name)
            memset(match->choices, 0, sizeof match->choices);
        if (has_label)
            match->choices[group[0] - 'A'] = choice;
        taken |= (unsigned)(i < limit) << i;
        after_types = is_type ? i + 1 : after_types;
    }
    return taken == (1U << count) - 1;
}

bool ptx_form_next(struct ptx_match *match, const char *instruction)
{
    struct ptx_span words[MOST_WORDS];
    size_t count = 0;

    for (const char *at = instruction; *at; at += *at == '.') {
        if (count == MOST_WORDS)
            return false;
        words[count] = (struct ptx_span){at, strcspn(at, ".")};
        at += words[count++].length;
    }
    for (; count && match->table < COUNT_OF(tables); match->table++, match->form = NULL)
        for (match->form = match->form ? match->form + 1 : tables[match->table];
             match->form->pattern; match->form++)
            if (fits(match, words, count))
                return true;
    return false;
}
