/* Turns an asm statement into C++: variables for its registers, its instructions, its outputs. */
#include "device/cpu/ptx/translate.h"

#include "base/text.h"
#include "device/cpu/ptx/form.h"
#include "device/cpu/ptx/instruction.h"

#include <stdlib.h>

/* In the thread's store of what outlasts a statement. */
enum { CARRY_SLOT = 0 };

#define UNUSED "__attribute__((unused))"

static void add_label(const struct ptx_variables *variables, const struct ptx_program *program,
                      const struct ptx_instruction *label, struct buf *out)
{
    buf_addf(out, "jc_label_%zu_%td", variables->statement->number, label - program->instructions);
}

static enum ptx_outcome write_branch(const struct ptx_variables *variables,
                                     const struct ptx_program *program,
                                     const struct ptx_instruction *branch, struct buf *out)
{
    const struct ptx_instruction *label =
        branch->operand_count == 1 ? ptx_program_label(program, branch) : NULL;

    if (!label)
        return PTX_UNKNOWN_OPERANDS;
    buf_adds(out, "goto ");
    add_label(variables, program, label, out);
    buf_adds(out, "; ");
    return PTX_WRITTEN;
}

static bool write_guard(struct ptx_variables *variables, const struct ptx_value *guard,
                        struct buf *out)
{
    buf_adds(out, "if ");
    return ptx_operands_read(variables, &(struct ptx_operand){PTX_SCALAR, 1, {*guard}},
                             (struct ptx_slot){{.bits = 1}, .count = 1}, out);
}

/* The first name among the operands that means nothing here, or NULL. */
static const char *unknown_name(const struct ptx_instruction *instruction)
{
    if (instruction->is_guarded && instruction->guard.kind == PTX_NAME)
        return instruction->guard.text;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        for (size_t j = 0; j < instruction->operands[i].count; j++) {
            const struct ptx_value *value = &instruction->operands[i].values[j];

            if (value->kind == PTX_NAME && !ptx_form_special_register(value->text))
                return value->text;
        }
    }
    return NULL;
}

static void refuse(const struct ptx_instruction *instruction, enum ptx_outcome outcome,
                   struct buf *refused)
{
    const char *name = unknown_name(instruction);

    buf_addf(refused, "the PTX instruction %s", instruction->name);
    if (outcome == PTX_UNKNOWN_OPERANDS && name)
        buf_addf(refused, " with the operand %s", name);
    else if (outcome == PTX_UNKNOWN_OPERANDS)
        buf_adds(refused, " with these operands");
}

static bool write_instructions(struct ptx_variables *variables, const struct ptx_program *program,
                               struct buf *out, struct buf *refused)
{
    bool has_branched = false;

    for (size_t i = 0; i < program->count; i++) {
        const struct ptx_instruction *instruction = &program->instructions[i];
        enum ptx_outcome outcome = PTX_WRITTEN;

        variables->may_be_skipped = has_branched || instruction->is_guarded;
        if (instruction->is_label) {
            add_label(variables, program, instruction, out);
            buf_adds(out, ": " UNUSED "; ");
        } else if (instruction->is_guarded && !write_guard(variables, &instruction->guard, out)) {
            outcome = PTX_UNKNOWN_OPERANDS;
        } else if (text_is_among(instruction->name, "bra bra.uni")) {
            outcome = write_branch(variables, program, instruction, out);
            has_branched = true;
        } else {
            outcome = ptx_instruction_write(instruction, variables, out);
        }
        if (outcome != PTX_WRITTEN) {
            refuse(instruction, outcome, refused);
            return false;
        }
    }
    return true;
}

/* An output that a guard leaves alone keeps its value, as it does in a GPU's register. */
static bool needs_old_value(struct ptx_use use)
{
    return use.needs_old_value || (use.is_written && !use.is_surely_written);
}

/* The C++ type of an operand whose bits are not its value, or NULL. */
static const char *real_type_of(const struct ptx_binding *binding)
{
    return binding->letter == 'f' ? "float" : binding->letter == 'd' ? "double" : NULL;
}

static void bind(const struct ptx_binding *binding, size_t index, struct ptx_use use,
                 struct buf *before, struct buf *after)
{
    const char *type =
        ptx_type_spelling(ptx_operands_binding_bits(binding->letter), binding->letter == 'n');
    const char *real = real_type_of(binding);
    char *output = xasprintf("jc_output%zu", index);
    const char *source = binding->is_output ? output : binding->expression;

    if (binding->is_output)
        buf_addf(before, "auto &&%s " UNUSED " = (%s); ", output, binding->expression);
    buf_addf(before, "%s jc_b%zu " UNUSED " = ", type, index);
    if (binding->is_output && !needs_old_value(use))
        buf_adds(before, "0; ");
    else if (real)
        buf_addf(before, "__builtin_bit_cast(%s, (%s)(%s)); ", type, real, source);
    else
        buf_addf(before, "(%s)(%s); ", type, source);
    if (binding->is_output && use.is_written && real)
        buf_addf(after, "%s = __builtin_bit_cast(%s, jc_b%zu); ", output, real, index);
    else if (binding->is_output && use.is_written)
        buf_addf(after, "%s = (__typeof__(%s))jc_b%zu; ", output, output, index);
    free(output);
}

static void keep(const char *name, unsigned slot, struct ptx_use use, struct buf *before,
                 struct buf *after)
{
    if (needs_old_value(use))
        buf_addf(before, "%s = jc_ptx_recall(%u); ", name, slot);
    if (use.is_written)
        buf_addf(after, "jc_ptx_keep(%u, %s); ", slot, name);
}

static void declare_registers(const struct ptx_variables *variables, struct ptx_scope *scope,
                              struct buf *before, struct buf *after)
{
    for (size_t i = 0; i < scope->count; i++) {
        struct ptx_register *declared = &scope->registers[i];
        struct ptx_use use = variables->registers[i];

        if (!use.is_written && !use.needs_old_value)
            continue;

        char *name = xasprintf("jc_r%zu", i);
        buf_addf(before, "%s %s " UNUSED " = 0; ", ptx_type_spelling(declared->bits, false), name);
        if (declared->is_visible && !declared->slot)
            declared->slot = ++scope->last_slot;
        if (declared->slot)
            keep(name, declared->slot, use, before, after);
        free(name);
    }
    if (variables->carry.is_written || variables->carry.needs_old_value) {
        buf_adds(before, "bool jc_carry = false; ");
        keep("jc_carry", CARRY_SLOT, variables->carry, before, after);
    }
}

static bool check_bindings(const struct ptx_statement *statement, struct buf *refused)
{
    for (size_t i = 0; i < statement->binding_count; i++) {
        if (!ptx_operands_binding_bits(statement->bindings[i].letter)) {
            buf_addf(refused, "the constraint of operand %zu of this asm statement", i);
            return false;
        }
    }
    return true;
}

static bool write_statement(const struct ptx_statement *statement,
                            const struct ptx_program *program, struct ptx_scope *scope,
                            struct buf *out, struct buf *refused)
{
    struct ptx_variables variables = {
        statement, scope, xcalloc(statement->binding_count + 1, sizeof(struct ptx_use)),
        .registers = xcalloc(scope->count + 1, sizeof(struct ptx_use))};
    struct buf body = BUF_INIT;
    bool ok = write_instructions(&variables, program, &body, refused);

    if (ok) {
        buf_adds(out, "do { ");
        for (size_t i = 0; i < statement->binding_count; i++)
            bind(&statement->bindings[i], i, variables.bindings[i], out, &body);
        declare_registers(&variables, scope, out, &body);
        buf_addf(out, "%s%s} while (0)",
                 statement->stays_in_place ? "__asm__ volatile(\"\" ::: \"memory\"); " : "",
                 buf_text(&body));
    }
    buf_release(&body);
    free(variables.bindings);
    free(variables.registers);
    return ok;
}

bool ptx_translate(const struct ptx_statement *statement, struct ptx_scope *scope, struct buf *out,
                   struct buf *refused)
{
    struct ptx_program program = {0};
    bool ok = check_bindings(statement, refused) &&
              ptx_program_read(&program, statement, scope, refused) &&
              write_statement(statement, &program, scope, out, refused);

    ptx_program_release(&program);
    ptx_scope_prune(scope);
    return ok;
}
