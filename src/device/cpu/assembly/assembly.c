/* Reads the assembly that g++ writes for x86-64 or arm64: its symbols, and which uses which. */
#include "device/cpu/assembly/assembly.h"

#include "base/text.h"
#include "device/cpu/rewrite/rewrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#if defined(__aarch64__)
#define CALL "bl"
#define JUMP "b"
#else
#define CALL "call"
#define JUMP "jmp"
#endif

static const char DECLARATIONS[] =
    ".globl .global .weak .local .hidden .protected .internal .type .size .set .weakref";
static const char DATA_WITH_SYMBOLS[] = ".quad .xword .8byte .long .word .4byte .dtpreldword";
static const char PLAIN_DATA[] = ".zero .byte .value .hword .2byte .string .ascii .base64";

struct word {
    const char *text;
    size_t length;
};

struct reader {
    struct assembly *assembly;
    enum storage storage;
    struct symbol *function; /* whose code is being read */
    struct symbol *variable; /* whose data is being read */
    struct source_line where;
};

static bool is_symbol_byte(char byte)
{
    return text_is_name_byte(byte) || byte == '.';
}

static struct word word_at(const char *text)
{
    struct word word = {text + strspn(text, " \t"), 0};

    while (is_symbol_byte(word.text[word.length]))
        word.length++;
    return word;
}

static const char *after(struct word word)
{
    return word.text + word.length;
}

static bool word_among(struct word word, const char *words)
{
    return text_among(word.text, word.length, words);
}

/* Labels within a function are left out, but constants in its pool can hold addresses. */
static bool could_be_symbol(struct word word)
{
    return word.length && !isdigit((unsigned char)word.text[0]) &&
           (word.text[0] != '.' || text_starts(word.text, ".LC"));
}

static bool is_operand_symbol(const struct assembly_line *line, struct word word)
{
    if (!could_be_symbol(word) || strchr("%@", word.text[-1]))
        return false;
#if defined(__aarch64__)
    /* Registers have no sigil, so a variable named x0 is known only by where it stands. */
    if (line->kind == LINE_INSTRUCTION && word.text[-1] == ':')
        return *after(word) != ':';
    if (line->kind == LINE_INSTRUCTION)
        return word_among(word_at(line->text), "b bl adr adrp .tlsdesccall") &&
               !strchr(",:", *after(word) ? *after(word) : ' ');
#endif
    /* Of a section's operands, only the name of its group is a symbol. */
    return line->kind != LINE_SECTION || text_starts(after(word), ",comdat");
}

/* The first symbol among the line's operands from `from` on; its length is 0 if there is none. */
static struct word next_symbol(const struct assembly_line *line, const char *from)
{
    while (*from) {
        struct word word = word_at(from);

        if (is_operand_symbol(line, word))
            return word;
        from = word.length || !*word.text ? after(word) : word.text + 1;
    }
    return (struct word){from, 0};
}

static struct word first_symbol(const struct assembly_line *line)
{
    struct word first = word_at(line->text);

    if (line->kind == LINE_LABEL)
        return first;
    if (line->kind == LINE_OTHER || (line->kind == LINE_DATA && word_among(first, PLAIN_DATA)))
        return (struct word){line->text, 0};
    return next_symbol(line, after(first));
}

static struct symbol **bucket_of(const struct assembly *assembly, struct word name)
{
    size_t hash = 0;

    for (size_t i = 0; i < name.length; i++)
        hash = hash * 131 + (unsigned char)name.text[i];
    for (;; hash++) {
        struct symbol **bucket = &assembly->buckets[hash % assembly->bucket_count];

        if (!*bucket || (strncmp((*bucket)->name, name.text, name.length) == 0 &&
                         !(*bucket)->name[name.length]))
            return bucket;
    }
}

static void grow_buckets(struct assembly *assembly)
{
    free(assembly->buckets);
    assembly->bucket_count = assembly->symbol_count * 4 + 1021;
    assembly->buckets = xcalloc(assembly->bucket_count, sizeof(struct symbol *));
    for (size_t i = 0; i < assembly->symbol_count; i++) {
        const char *name = assembly->symbols[i]->name;

        *bucket_of(assembly, (struct word){name, strlen(name)}) = assembly->symbols[i];
    }
}

static struct symbol *intern(struct assembly *assembly, struct word name)
{
    if (assembly->symbol_count * 2 >= assembly->bucket_count)
        grow_buckets(assembly);

    struct symbol **bucket = bucket_of(assembly, name);
    if (!*bucket) {
        *bucket = xcalloc(1, sizeof **bucket);
        (*bucket)->name = xstrndup(name.text, name.length);
        assembly->symbols =
            xgrow(assembly->symbols, assembly->symbol_count, sizeof(struct symbol *));
        assembly->symbols[assembly->symbol_count++] = *bucket;
    }
    return *bucket;
}

struct symbol *assembly_find(const struct assembly *assembly, const char *name)
{
    return *bucket_of(assembly, (struct word){name, strlen(name)});
}

static void read_uses(struct reader *reader, const struct assembly_line *line, struct word from)
{
    struct symbol *user = line->subject;

    for (struct word word = from; word.length; word = next_symbol(line, after(word))) {
        struct symbol *used = intern(reader->assembly, word);

        if (user)
            *APPEND(user->uses, user->use_count) = (struct symbol_use){used, reader->where};
    }
}

static enum storage storage_of(const char *section)
{
    if (text_starts(section, ".text"))
        return STORAGE_CODE;
    if (text_starts(section, ".tbss") || text_starts(section, ".tdata"))
        return STORAGE_THREAD;
    if (text_starts(section, ".init_array") || text_starts(section, ".fini_array"))
        return STORAGE_STARTUP;
    if (text_starts(section, ".bss") ||
        (text_starts(section, ".data") && !text_starts(section, ".data.rel.ro")))
        return STORAGE_WRITABLE;
    return STORAGE_READ_ONLY;
}

/* file = ".file" number [ folder-string ] name-string */
static void read_file_name(struct assembly *assembly, const char *operands)
{
    char *at;
    size_t number = strtoul(operands, &at, 10);
    struct buf name = BUF_INIT;

    if (at == operands)
        return;
    for (; (at = strchr(at, '"')); at += *at != '\0') {
        buf_truncate(&name, 0);
        for (at++; *at && *at != '"'; at++) {
            if (at[0] == '\\' && strspn(at + 1, "01234567") >= 3) {
                buf_addc(&name, (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0'));
                at += 3;
            } else {
                at += at[0] == '\\' && at[1];
                buf_addc(&name, *at);
            }
        }
    }
    while (assembly->file_count <= number)
        *APPEND(assembly->files, assembly->file_count) = NULL;
    xreplace(&assembly->files[number], buf_text(&name));
    buf_release(&name);
}

static void read_location(struct reader *reader, const char *operands)
{
    char *rest;

    reader->where.file = strtoul(operands, &rest, 10);
    reader->where.line = (int)strtol(rest, NULL, 10);
    if (reader->function && !reader->function->where.line)
        reader->function->where = reader->where;
}

static void read_label(struct reader *reader, struct assembly_line *line, struct word name)
{
    struct symbol *symbol = intern(reader->assembly, name);

    line->kind = LINE_LABEL;
    line->subject = symbol;
    symbol->is_defined = true;
    symbol->storage = reader->storage;
    if (reader->storage == STORAGE_CODE)
        reader->function = symbol;
    else
        reader->variable = symbol;
}

static void read_declaration(struct reader *reader, struct assembly_line *line,
                             struct word directive)
{
    struct word name = word_at(after(directive));
    const char *operand = after(name) + (*after(name) == ',');

    line->kind = word_among(directive, ".comm") ? LINE_COMMON : LINE_DECLARATION;
    if (!could_be_symbol(name))
        return;

    struct symbol *symbol = line->subject = intern(reader->assembly, name);
    symbol->is_global |= word_among(directive, ".globl .global .weak");
    symbol->is_protected |= word_among(directive, ".protected");
    if (word_among(directive, ".size .comm"))
        symbol->size = strtoul(operand, NULL, 10);
    if (line->kind == LINE_COMMON)
        symbol->storage = STORAGE_WRITABLE;
    symbol->is_defined |= word_among(directive, ".set .comm");
    if (word_among(directive, ".set"))
        read_uses(reader, line, next_symbol(line, operand));
}

static void read_directive(struct reader *reader, struct assembly_line *line, struct word directive)
{
    if (word_among(directive, ".loc")) {
        read_location(reader, after(directive));
    } else if (word_among(directive, DATA_WITH_SYMBOLS) || word_among(directive, PLAIN_DATA)) {
        line->kind = LINE_DATA;
        line->subject = reader->variable;
        read_uses(reader, line, first_symbol(line));
        return;
    } else if (word_among(directive, DECLARATIONS) || word_among(directive, ".comm")) {
        read_declaration(reader, line, directive);
    } else if (word_among(directive, ".section .text .data .bss")) {
        bool is_named = word_among(directive, ".section");

        line->kind = LINE_SECTION;
        reader->storage = storage_of(is_named ? word_at(after(directive)).text : directive.text);
        if (first_symbol(line).length)
            intern(reader->assembly, first_symbol(line))->names_group = true;
    } else if (word_among(directive, ".file")) {
        read_file_name(reader->assembly, after(directive));
    }
    reader->variable = NULL;
}

static void read_line(struct reader *reader, struct assembly_line *line)
{
    struct word first = word_at(line->text);

    if (*after(first) == ':') {
        if (could_be_symbol(first))
            read_label(reader, line, first);
    } else if (first.text[0] == '.' && !word_among(first, ".tlsdesccall")) {
        read_directive(reader, line, first);
    } else if (word_among(first, CPU_KERNEL_MARK) && reader->function) {
        line->kind = LINE_KERNEL_MARK;
        reader->function->is_kernel = true;
    } else if (first.length) {
        line->kind = LINE_INSTRUCTION;
        line->subject = reader->function;
        read_uses(reader, line, first_symbol(line));
    }
    line->storage = reader->storage;
}

void assembly_read(struct assembly *assembly, char *text)
{
    struct reader reader = {.assembly = assembly};

    *assembly = (struct assembly){.text = text};
    grow_buckets(assembly);
    while (text) {
        struct assembly_line *line = APPEND(assembly->lines, assembly->line_count);

        line->text = strsep(&text, "\n");
        read_line(&reader, line);
    }
}

void assembly_release(struct assembly *assembly)
{
    for (size_t i = 0; i < assembly->symbol_count; i++) {
        free(assembly->symbols[i]->name);
        free(assembly->symbols[i]->new_name);
        free(assembly->symbols[i]->uses);
        free(assembly->symbols[i]);
    }
    for (size_t i = 0; i < assembly->file_count; i++)
        free(assembly->files[i]);
    free(assembly->files);
    free(assembly->buckets);
    free(assembly->symbols);
    free(assembly->lines);
    free(assembly->text);
    *assembly = (struct assembly){0};
}

const char *assembly_file(const struct assembly *assembly, struct source_line where)
{
    bool is_known = where.file < assembly->file_count && assembly->files[where.file];

    return is_known ? assembly->files[where.file] : "";
}

void assembly_write_line(const struct assembly *assembly, const struct assembly_line *line,
                         struct buf *out)
{
    const char *copied = line->text;

    for (struct word word = first_symbol(line); word.length;
         word = next_symbol(line, after(word))) {
        const struct symbol *symbol = *bucket_of(assembly, word);

        if (!symbol || !symbol->new_name)
            continue;
        buf_add(out, copied, (size_t)(word.text - copied));
        buf_adds(out, symbol->new_name);
        copied = after(word);
    }
    buf_adds(out, copied);
    buf_addc(out, '\n');
}

bool assembly_line_calls(const struct assembly_line *line, const char *prefix)
{
    return line->kind == LINE_INSTRUCTION && word_among(word_at(line->text), CALL) &&
           text_starts(first_symbol(line).text, prefix);
}

void assembly_write_jump(const char *target, struct buf *out)
{
    buf_addf(out, "\t" JUMP "\t%s\n", target);
}
