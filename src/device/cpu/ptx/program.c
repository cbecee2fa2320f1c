/* Reads the text of an asm statement. Accepts any bytes. */
#include "device/cpu/ptx/program.h"

#include "base/text.h"
#include "device/cpu/ptx/types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Names are found by plain searches, whose time these bound. */
enum { MOST_REGISTERS = 2048, MOST_INSTRUCTIONS = 4096, DEEPEST_NESTING = 32 };

static const char COMPONENTS[] = "xyzw";

struct reader {
    const char *at;
    struct ptx_program *program;
    const struct ptx_statement *statement;
    struct ptx_scope *scope;
    size_t block;
    const char *subject; /* the instruction or directive that is being read */
};

static char peek(struct reader *reader)
{
    for (;;) {
        const char *at = reader->at, *end;

        if (isspace((unsigned char)*at))
            reader->at++;
        else if (at[0] == '/' && at[1] == '/')
            reader->at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            reader->at = (end = strstr(at + 2, "*/")) ? end + 2 : at + strlen(at);
        else
            return *at;
    }
}

static bool take(struct reader *reader, char mark)
{
    bool is_there = peek(reader) == mark;

    reader->at += is_there;
    return is_there;
}

static const char *keep(struct reader *reader, struct buf *text)
{
    struct strv *texts = &reader->program->texts;

    strv_take(texts, buf_detach(text));
    return texts->items[texts->count - 1];
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

/* word = { letter | digit | "::" | "%=" }. The last stands for a number of the statement's own. */
static void read_word(struct reader *reader, struct buf *word)
{
    for (;;) {
        size_t length = text_starts(reader->at, "::") || text_starts(reader->at, "%=")
                            ? 2
                            : is_name_byte(*reader->at);

        if (!length)
            return;
        buf_add(word, reader->at, length);
        reader->at += length;
    }
}

/* name = [ "%" | "%%" ] word { "." word }. It is "" if none stands here. */
static const char *read_name(struct reader *reader)
{
    struct buf name = BUF_INIT;

    if (take(reader, '%')) {
        reader->at += *reader->at == '%';
        buf_addc(&name, '%');
    }
    read_word(reader, &name);
    while (peek(reader) == '.' && is_name_byte(reader->at[1])) {
        buf_addc(&name, *reader->at++);
        read_word(reader, &name);
    }
    return keep(reader, &name);
}

static bool find_register(const struct ptx_scope *scope, const char *name, struct ptx_value *value)
{
    for (size_t i = scope->count; i-- > 0;) {
        if (scope->registers[i].is_visible && text_equal(scope->registers[i].name, name)) {
            value->kind = PTX_REGISTER;
            value->index = i;
            return true;
        }
    }
    return false;
}

static bool is_at_binding(struct reader *reader)
{
    return peek(reader) == '%' && (isdigit((unsigned char)reader->at[1]) || reader->at[1] == '[');
}

/* binding = "%" number | "%[" name "]" */
static bool read_binding(struct reader *reader, size_t *index)
{
    const struct ptx_statement *statement = reader->statement;

    reader->at++;
    if (take(reader, '[')) {
        const char *name = read_name(reader);

        for (*index = 0; *index < statement->binding_count; ++*index)
            if (text_equal(statement->bindings[*index].name, name))
                return take(reader, ']');
        return false;
    }

    char *end;
    *index = strtoul(reader->at, &end, 10);
    reader->at = end;
    return *index < statement->binding_count;
}

static bool read_integer(struct reader *reader, struct buf *out)
{
    bool is_binary = reader->at[0] == '0' && tolower((unsigned char)reader->at[1]) == 'b';
    char *end;
    unsigned long long number = strtoull(reader->at + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    bool is_unsigned = *end == 'U';

    buf_addf(out, "%llu%s", number, is_unsigned || number > INT64_MAX ? "ull" : "ll");
    reader->at = end + is_unsigned;
    return !is_name_byte(*reader->at);
}

static bool read_constant(struct reader *reader, int depth, struct buf *out);

/* term = { "-" | "+" | "~" | "!" } ( integer | "WARP_SZ" | binding | "(" constant ")" ) */
static bool read_term(struct reader *reader, int depth, struct buf *out)
{
    size_t index;

    for (; peek(reader) && strchr("-+~!", *reader->at); depth++)
        buf_addf(out, "%c ", *reader->at++);
    if (depth > DEEPEST_NESTING)
        return false;
    if (take(reader, '('))
        return read_constant(reader, depth + 1, out) && take(reader, ')');
    if (isdigit((unsigned char)*reader->at))
        return read_integer(reader, out);
    if (!is_at_binding(reader)) {
        buf_adds(out, "32ll");
        return text_equal(read_name(reader), "WARP_SZ");
    }
    if (!read_binding(reader, &index))
        return false;
    buf_addf(out, "jc_b%zu", index);
    return reader->statement->bindings[index].letter == 'n';
}

/* constant = term { operator term }, whose operators bind as those of C++ do. */
static bool read_constant(struct reader *reader, int depth, struct buf *out)
{
    buf_addc(out, '(');
    while (read_term(reader, depth, out)) {
        char mark = peek(reader);
        int length = text_starts(reader->at, "<<") || text_starts(reader->at, ">>")
                         ? 2
                         : mark && strchr("+-*/&|^", mark);

        if (!length) {
            buf_addc(out, ')');
            return true;
        }
        buf_addf(out, " %.*s ", length, reader->at);
        reader->at += length;
    }
    return false;
}

/* real = [ "-" ] ( "0f" 8 digits | "0d" 16 digits | decimal with a point or an exponent ) */
static bool read_real(struct reader *reader, struct ptx_value *value)
{
    bool is_negative = peek(reader) == '-';
    const char *start = reader->at + is_negative;
    size_t digits = strspn(start, "0123456789");
    char mark = (char)tolower((unsigned char)start[digits]), *end;

    if (digits == 1 && *start == '0' && (mark == 'f' || mark == 'd')) {
        value->is_single = mark == 'f';
        value->bits = strtoull(start + 2, &end, 16);
        if (end - start != (value->is_single ? 10 : 18))
            return false;
    } else if (digits && (mark == '.' || mark == 'e')) {
        double number = strtod(start, &end);

        memcpy(&value->bits, &number, sizeof number);
    } else {
        return false;
    }
    value->bits ^= (uint64_t)is_negative << (value->is_single ? 31 : 63);
    value->kind = PTX_REAL;
    reader->at = end;
    return true;
}

/* value = real | constant | [ "!" ] ( binding | name ) */
static bool read_value(struct reader *reader, struct ptx_value *value)
{
    if (read_real(reader, value))
        return true;

    const char *start = reader->at;
    struct buf constant = BUF_INIT;
    bool is_constant = read_constant(reader, 0, &constant);

    value->kind = PTX_INTEGER;
    value->text = keep(reader, &constant);
    if (is_constant)
        return true;
    reader->at = start;
    value->is_negated = take(reader, '!');
    if (is_at_binding(reader)) {
        value->kind = PTX_BINDING;
        return read_binding(reader, &value->index);
    }
    value->text = read_name(reader);
    if (!find_register(reader->scope, value->text, value))
        value->kind = text_equal(value->text, "_") ? PTX_SINK : PTX_NAME;
    return value->text[0] != '\0';
}

/* The name of a vector register stands for the list of its parts. */
static void expand_vector(const struct reader *reader, struct ptx_operand *operand)
{
    const char *vector = operand->values[0].text;

    for (size_t i = 0; COMPONENTS[i]; i++) {
        char *name = xasprintf("%s.%c", vector, COMPONENTS[i]);

        if (find_register(reader->scope, name, &operand->values[i])) {
            operand->shape = PTX_LIST;
            operand->count = i + 1;
        }
        free(name);
    }
}

/* operand = "[" value [ constant ] "]" | "{" value { "," value } "}" | value [ "|" value ] */
static bool read_operand(struct reader *reader, struct ptx_operand *operand)
{
    struct ptx_value *values = operand->values;

    operand->shape = take(reader, '[') ? PTX_ADDRESS : take(reader, '{') ? PTX_LIST : PTX_SCALAR;
    do {
        if (operand->count == PTX_LONGEST_LIST || !read_value(reader, &values[operand->count++]))
            return false;
    } while (operand->shape == PTX_LIST && take(reader, ','));
    if (operand->shape == PTX_LIST)
        return take(reader, '}');
    if (operand->shape == PTX_ADDRESS) {
        bool has_offset = peek(reader) == '+' || peek(reader) == '-';

        return (!has_offset ||
                (read_value(reader, &values[operand->count++]) && values[1].kind == PTX_INTEGER)) &&
               take(reader, ']');
    }
    if (take(reader, '|')) {
        operand->shape = PTX_PAIR;
        return read_value(reader, &values[operand->count++]);
    }
    if (values[0].kind == PTX_NAME)
        expand_vector(reader, operand);
    return true;
}

static bool take_end(struct reader *reader)
{
    return take(reader, ';') || !peek(reader);
}

/* instruction = name ":" | [ "@" value ] name [ operand { "," operand } ] ";" */
static bool read_instruction(struct reader *reader)
{
    struct ptx_program *program = reader->program;
    struct ptx_instruction *instruction = APPEND(program->instructions, program->count);

    instruction->block = reader->block;
    instruction->is_guarded = take(reader, '@');
    if (instruction->is_guarded && !read_value(reader, &instruction->guard))
        return false;
    reader->subject = instruction->name = read_name(reader);
    if (!instruction->name[0] || program->count > MOST_INSTRUCTIONS)
        return false;
    instruction->is_label = !instruction->is_guarded && take(reader, ':');
    if (instruction->is_label || take_end(reader))
        return true;
    do {
        if (instruction->operand_count == PTX_MOST_OPERANDS ||
            !read_operand(reader, APPEND(instruction->operands, instruction->operand_count)))
            return false;
    } while (take(reader, ','));
    return take_end(reader);
}

/* Takes over `name`. */
static void declare(struct ptx_scope *scope, char *name, unsigned bits)
{
    *APPEND(scope->registers, scope->count) =
        (struct ptx_register){name, bits, scope->depth, .is_visible = true};
}

/* registers = name [ "<" number ">" ] { "," registers } ";" */
static bool read_registers(struct reader *reader, const char *modifiers)
{
    size_t parts = text_starts(modifiers, "v2.") ? 2 : text_starts(modifiers, "v4.") ? 4 : 0;
    const char *type_name = modifiers + (parts ? strlen("vN.") : 0);
    const struct ptx_type *type = ptx_type_named(type_name, strlen(type_name));

    do {
        const char *name = read_name(reader);
        size_t count = 0;

        if (take(reader, '<')) {
            char *end;

            count = strtoul(reader->at, &end, 10);
            reader->at = end;
            if (parts || !take(reader, '>'))
                return false;
        }
        if (!type || !name[0] || count > MOST_REGISTERS ||
            reader->scope->count + count > MOST_REGISTERS)
            return false;
        for (size_t i = 0; i < count; i++)
            declare(reader->scope, xasprintf("%s%zu", name, i), type->bits);
        for (size_t i = 0; i < parts; i++)
            declare(reader->scope, xasprintf("%s.%c", name, COMPONENTS[i]), type->bits);
        if (!count && !parts)
            declare(reader->scope, xstrdup(name), type->bits);
    } while (take(reader, ','));
    return take_end(reader);
}

/* directive = ".reg" modifiers registers | ".pragma" string { "," string } ";" */
static bool read_directive(struct reader *reader)
{
    const char *name = reader->subject = read_name(reader);

    if (text_starts(name, ".reg."))
        return read_registers(reader, text_after(name, ".reg."));
    if (!text_equal(name, ".pragma"))
        return false;
    reader->at += strcspn(reader->at, ";");
    return take_end(reader);
}

static bool open_block(struct reader *reader)
{
    struct ptx_program *program = reader->program;

    *APPEND(program->outer_blocks, program->block_count) = reader->block;
    reader->block = program->block_count - 1;
    return ++reader->scope->depth <= DEEPEST_NESTING;
}

/* An earlier statement may have opened it. */
static void close_block(struct reader *reader)
{
    struct ptx_scope *scope = reader->scope;

    reader->block = reader->program->outer_blocks[reader->block];
    scope->depth -= scope->depth > 0;
    for (size_t i = 0; i < scope->count; i++)
        scope->registers[i].is_visible &= scope->registers[i].depth <= scope->depth;
}

static bool read_item(struct reader *reader)
{
    reader->subject = "";
    if (take(reader, '{'))
        return open_block(reader);
    if (take(reader, '}')) {
        close_block(reader);
        return true;
    }
    return take(reader, ';') ||
           (peek(reader) == '.' ? read_directive(reader) : read_instruction(reader));
}

bool ptx_program_read(struct ptx_program *program, const struct ptx_statement *statement,
                      struct ptx_scope *scope, struct buf *refused)
{
    struct reader reader = {statement->text, program, statement, .scope = scope};
    size_t known = scope->count;
    int depth = scope->depth;
    bool ok = true;

    *APPEND(program->outer_blocks, program->block_count) = 0;
    while (ok && peek(&reader))
        ok = read_item(&reader);
    if (ok)
        return true;
    if (reader.subject[0])
        buf_addf(refused, "the PTX %s %s", reader.subject[0] == '.' ? "directive" : "instruction",
                 reader.subject);
    else
        buf_adds(refused, "the text of this asm statement");
    scope->depth = depth;
    for (size_t i = known; i < scope->count; i++)
        scope->registers[i].is_visible = false;
    return false;
}

void ptx_program_release(struct ptx_program *program)
{
    for (size_t i = 0; i < program->count; i++)
        free(program->instructions[i].operands);
    free(program->instructions);
    free(program->outer_blocks);
    strv_release(&program->texts);
    *program = (struct ptx_program){0};
}

const struct ptx_instruction *ptx_program_label(const struct ptx_program *program,
                                                const struct ptx_instruction *branch)
{
    for (size_t block = branch->block;; block = program->outer_blocks[block]) {
        for (size_t i = 0; i < program->count; i++) {
            const struct ptx_instruction *label = &program->instructions[i];

            if (label->is_label && label->block == block &&
                text_equal(label->name, branch->operands[0].values[0].text))
                return label;
        }
        if (block == 0)
            return NULL;
    }
}

void ptx_scope_prune(struct ptx_scope *scope)
{
    size_t kept = 0;

    for (size_t i = 0; i < scope->count; i++) {
        if (scope->registers[i].is_visible)
            scope->registers[kept++] = scope->registers[i];
        else
            free(scope->registers[i].name);
    }
    scope->count = kept;
}

void ptx_scope_clear(struct ptx_scope *scope)
{
    for (size_t i = 0; i < scope->count; i++)
        free(scope->registers[i].name);
    free(scope->registers);
    *scope = (struct ptx_scope){.last_slot = scope->last_slot};
}
