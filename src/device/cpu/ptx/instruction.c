/* Writes one instruction as C++, by the first form that it fits. */
#include "device/cpu/ptx/instruction.h"

#include "base/text.h"
#include "device/cpu/ptx/form.h"

#include <ctype.h>
#include <string.h>

static const struct ptx_slot PREDICATE = {{.bits = 1}, .count = 1};

struct writer {
    const struct ptx_match *match;
    struct ptx_variables *variables;
    struct buf operands[PTX_MOST_OPERANDS]; /* as C++; empty if left out */
    bool has_result;
    struct ptx_slot result;
    bool has_second_result;
};

static const struct ptx_choice *choice_of(const struct writer *writer, char label)
{
    return &writer->match->choices[label - 'A'];
}

static const struct ptx_type *labelled_type(const struct writer *writer, char label)
{
    struct ptx_span word = choice_of(writer, label)->word;

    return ptx_type_named(word.text, word.length);
}

static unsigned vector_length(const struct writer *writer)
{
    const char *meaning = choice_of(writer, 'N')->meaning.text;

    return meaning ? (unsigned)(*meaning - '0') : 1;
}

/* slot = [ "2" ] ( LABEL | type ) [ "*" [ "N" | digit ] | "[" digit "]" ] */
static struct ptx_slot read_slot(const struct writer *writer, const char *word)
{
    bool is_doubled = *word == '2';
    const char *name = word + is_doubled, *end = name + strcspn(name, "*[|? ");
    struct ptx_slot slot = {isupper((unsigned char)*name)
                                ? *labelled_type(writer, *name)
                                : *ptx_type_named(name, (size_t)(end - name)),
                            .count = 1};

    slot.type.bits <<= is_doubled;
    slot.is_array = end[0] == '[';
    if (end[0] == '*' && end[1] == 'N')
        slot.count = vector_length(writer);
    else if (slot.is_array || (end[0] == '*' && isdigit((unsigned char)end[1])))
        slot.count = (unsigned)(end[1] - '0');
    else
        slot.may_be_split = end[0] == '*';
    return slot;
}

static bool read_operands(struct writer *writer, const struct ptx_instruction *instruction)
{
    /* A copy's source, which is its second address, is global. */
    const char *space = choice_of(writer, 'S')->word.text;
    bool is_shared = space && text_starts(space, "shared");
    size_t count = 0, addresses = 0;

    for (const char *word = writer->match->form->operands, *end; *word;
         word = end + (*end == ' '), count++) {
        end = word + strcspn(word, " ");
        if (count == instruction->operand_count)
            return end[-1] == '?';

        const struct ptx_operand *operand = &instruction->operands[count];
        struct buf *text = &writer->operands[count];
        if (*word == '=') {
            writer->has_result = true;
            writer->result = read_slot(writer, word + 1);
            writer->has_second_result = memchr(word, '|', (size_t)(end - word)) != NULL;
            buf_adds(text, "jc_result");
        } else if (*word == '[') {
            if (!ptx_operands_address(writer->variables, operand, is_shared && ++addresses != 2,
                                      text))
                return false;
        } else if (!ptx_operands_read(writer->variables, operand, read_slot(writer, word), text)) {
            return false;
        }
    }
    return count == instruction->operand_count;
}

static void expand(const struct writer *writer, struct ptx_span code, struct buf *out);

static void add_choice(const struct writer *writer, const struct ptx_choice *choice,
                       struct buf *out)
{
    if (choice->meaning.text)
        expand(writer, choice->meaning, out);
    else if (choice->word.text)
        buf_addf(out, "JC_PTX_%.*s", (int)choice->word.length, choice->word.text);
    else
        buf_addc(out, '0');
}

static void add_placeholder(const struct writer *writer, char name, struct buf *out)
{
    if (isdigit((unsigned char)name)) {
        const struct buf *operand = &writer->operands[name - '0'];

        buf_adds(out, operand->length ? operand->data : "0");
    } else if (isupper((unsigned char)name)) {
        add_choice(writer, choice_of(writer, name), out);
    } else if (name == 'p') {
        buf_adds(out, "jc_second");
    } else if (name == 'i') {
        ptx_operands_note_read(&writer->variables->carry);
        buf_adds(out, "jc_carry");
    } else if (name == 'o') {
        ptx_operands_note_write(writer->variables, &writer->variables->carry);
        buf_adds(out, "jc_carry");
    } else if (name == 'n') {
        buf_addf(out, "%u", vector_length(writer));
    } else {
        const struct ptx_type *type = labelled_type(writer, 'T');

        if (name == 't')
            buf_adds(out, ptx_type_spelling(type->bits * vector_length(writer), false));
        else
            buf_addf(out, "%u", name == 'w' ? type->bits : type->is_signed);
    }
}

static void expand(const struct writer *writer, struct ptx_span code, struct buf *out)
{
    for (const char *at = code.text, *end = at + code.length; at < end;) {
        const char *mark = memchr(at, '$', (size_t)(end - at));

        buf_add(out, at, (size_t)((mark ? mark : end) - at));
        if (!mark)
            return;
        add_placeholder(writer, mark[1], out);
        at = mark + 2;
    }
}

static bool write_results(const struct writer *writer, const struct ptx_operand *operand,
                          struct buf *out)
{
    if (operand->shape != PTX_PAIR)
        return ptx_operands_write(writer->variables, operand, writer->result, "jc_result", out);

    struct ptx_operand first = {PTX_SCALAR, 1, {operand->values[0]}};
    struct ptx_operand second = {PTX_SCALAR, 1, {operand->values[1]}};
    return writer->has_second_result &&
           ptx_operands_write(writer->variables, &first, writer->result, "jc_result", out) &&
           ptx_operands_write(writer->variables, &second, PREDICATE, "jc_second", out);
}

/* Results wait in variables of their own until every operand has been read. */
static bool write_form(struct writer *writer, const struct ptx_instruction *instruction,
                       struct buf *out)
{
    const char *code = writer->match->form->code;
    bool is_value = !text_ends(code, ";");

    if (!read_operands(writer, instruction))
        return false;
    buf_adds(out, "{ ");
    if (writer->has_second_result)
        buf_adds(out, "bool jc_second __attribute__((unused)) = false; ");
    if (writer->result.is_array)
        buf_addf(out, "jc_uint64 jc_result[%u] = {}; ", writer->result.count);
    else if (writer->has_result)
        buf_addf(out, "%s jc_result __attribute__((unused)) = %s",
                 writer->result.type.bits * writer->result.count > 64 ? "jc_uint128" : "jc_uint64",
                 is_value ? "" : "0; ");
    expand(writer, (struct ptx_span){code, strlen(code)}, out);
    buf_adds(out, is_value ? "; " : " ");

    bool ok = !writer->has_result || write_results(writer, &instruction->operands[0], out);
    buf_adds(out, "} ");
    return ok;
}

enum ptx_outcome ptx_instruction_write(const struct ptx_instruction *instruction,
                                       struct ptx_variables *variables, struct buf *out)
{
    enum ptx_outcome outcome = PTX_UNKNOWN_INSTRUCTION;
    struct ptx_match match = {0};
    size_t start = out->length;

    while (outcome != PTX_WRITTEN && ptx_form_next(&match, instruction->name)) {
        struct writer writer = {.match = &match, .variables = variables};

        buf_truncate(out, start);
        outcome = write_form(&writer, instruction, out) ? PTX_WRITTEN : PTX_UNKNOWN_OPERANDS;
        for (size_t i = 0; i < PTX_MOST_OPERANDS; i++)
            buf_release(&writer.operands[i]);
    }
    return outcome;
}
