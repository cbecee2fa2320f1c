/* Writes the operands of instructions as C++. */
#include "device/cpu/ptx/operands.h"

#include "base/text.h"
#include "device/cpu/ptx/form.h"

#include <string.h>

unsigned ptx_operands_binding_bits(char letter)
{
    static const char letters[] = "chrfldnq";
    static const unsigned bits[] = {8, 16, 32, 32, 64, 64, 64, 128};
    const char *found = letter ? strchr(letters, letter) : NULL;

    return found ? bits[found - letters] : 0;
}

void ptx_operands_note_read(struct ptx_use *use)
{
    use->needs_old_value |= !use->is_surely_written;
}

void ptx_operands_note_write(const struct ptx_variables *variables, struct ptx_use *use)
{
    use->is_written = true;
    use->is_surely_written |= !variables->may_be_skipped;
}

/* 0 if the value is no variable. */
static unsigned bits_of(const struct ptx_variables *variables, const struct ptx_value *value)
{
    if (value->kind == PTX_BINDING)
        return ptx_operands_binding_bits(variables->statement->bindings[value->index].letter);
    return value->kind == PTX_REGISTER ? variables->scope->registers[value->index].bits : 0;
}

/* Appends its name, if it can hold the type. Loads, stores and conversions may use wider ones. */
static struct ptx_use *add_variable(struct ptx_variables *variables, const struct ptx_value *value,
                                    struct ptx_type type, struct buf *out)
{
    unsigned bits = bits_of(variables, value);
    bool is_binding = value->kind == PTX_BINDING;

    if (bits < type.bits || (bits == 1) != (type.bits == 1) || (value->is_negated && bits != 1))
        return NULL;
    buf_addf(out, "%sjc_%c%zu", value->is_negated ? "!" : "", is_binding ? 'b' : 'r', value->index);
    return &(is_binding ? variables->bindings : variables->registers)[value->index];
}

static bool add_real(const struct ptx_value *value, struct ptx_type type, struct buf *out)
{
    union {
        uint64_t bits;
        double wide;
    } wide = {value->bits};
    union {
        uint32_t bits;
        float narrow;
    } single = {(uint32_t)value->bits};

    if (value->is_single)
        wide.wide = single.narrow;
    else
        single.narrow = (float)wide.wide;
    buf_addf(out, "%lluull", (unsigned long long)(type.bits == 64 ? wide.bits : single.bits));
    return type.bits == (value->is_single ? 32 : 64) || (type.is_real && type.bits >= 32);
}

/* Appends the value, cut to its type. */
static bool add_value(struct ptx_variables *variables, const struct ptx_value *value,
                      struct ptx_type type, struct buf *out)
{
    buf_addf(out, "(%s)", ptx_type_spelling(type.bits, type.is_signed));
    if (value->kind == PTX_REAL)
        return add_real(value, type, out);
    if (value->kind == PTX_INTEGER) {
        buf_adds(out, value->text);
        return !type.is_real || text_equal(value->text, "(0ll)");
    }
    if (value->kind == PTX_NAME) {
        const char *special = ptx_form_special_register(value->text);

        buf_addf(out, "(%s)", special ? special : "");
        return special && !value->is_negated;
    }

    struct ptx_use *use = add_variable(variables, value, type, out);
    if (use)
        ptx_operands_note_read(use);
    return use != NULL;
}

/* Makes the slot describe the operand's values. */
static bool fit(const struct ptx_operand *operand, struct ptx_slot *slot)
{
    if (slot->may_be_split && (operand->count == 2 || operand->count == 4)) {
        slot->count = (unsigned)operand->count;
        slot->type.bits /= slot->count;
    }
    return (operand->shape == PTX_SCALAR || operand->shape == PTX_LIST) &&
           operand->count == slot->count &&
           (slot->is_array || slot->type.bits * slot->count <= 128) &&
           (slot->type.bits >= 8 || (slot->type.bits == 1 && slot->count == 1));
}

static bool read_array(struct ptx_variables *variables, const struct ptx_operand *operand,
                       struct ptx_type type, struct buf *out)
{
    bool ok = true;

    for (size_t i = 0; ok && i < operand->count; i++) {
        buf_adds(out, i ? ", " : "");
        ok = add_value(variables, &operand->values[i], type, out);
    }
    return ok;
}

bool ptx_operands_read(struct ptx_variables *variables, const struct ptx_operand *operand,
                       struct ptx_slot slot, struct buf *out)
{
    bool ok = fit(operand, &slot);
    unsigned bits = slot.type.bits * slot.count;

    if (slot.is_array)
        return ok && read_array(variables, operand, slot.type, out);
    slot.type.is_signed &= slot.count == 1;
    buf_addc(out, '(');
    for (unsigned i = 0; ok && i < slot.count; i++) {
        if (bits > 1)
            buf_addf(out, "%s(%s)", i ? " | " : "",
                     ptx_type_spelling(bits > 64 ? 128 : 64, slot.type.is_signed));
        ok = add_value(variables, &operand->values[i], slot.type, out);
        if (i)
            buf_addf(out, " << %u", i * slot.type.bits);
    }
    buf_addc(out, ')');
    return ok;
}

bool ptx_operands_address(struct ptx_variables *variables, const struct ptx_operand *operand,
                          bool is_shared, struct buf *out)
{
    unsigned bits = bits_of(variables, &operand->values[0]);

    if (operand->shape != PTX_ADDRESS || (bits != 64 && (bits != 32 || !is_shared)))
        return false;
    buf_addf(out, "((char *)%s((%s)(", is_shared ? "jc_ptx_from_shared" : "",
             ptx_type_spelling(bits, false));

    bool ok = add_value(variables, &operand->values[0], (struct ptx_type){.bits = bits}, out);
    buf_addf(out, " + %s)))", operand->count > 1 ? operand->values[1].text : "0");
    return ok;
}

bool ptx_operands_write(struct ptx_variables *variables, const struct ptx_operand *operand,
                        struct ptx_slot slot, const char *source, struct buf *out)
{
    if (!fit(operand, &slot))
        return false;
    for (unsigned i = 0; i < slot.count; i++) {
        const struct ptx_value *value = &operand->values[i];

        if (value->kind == PTX_SINK)
            continue;

        struct ptx_use *use = add_variable(variables, value, slot.type, out);
        if (!use || value->is_negated)
            return false;
        ptx_operands_note_write(variables, use);
        buf_addf(out, slot.is_array ? " = (%s)%s[%u]; " : " = (%s)(%s >> %u); ",
                 ptx_type_spelling(slot.type.bits, slot.type.is_signed), source,
                 slot.is_array ? i : i * slot.type.bits);
    }
    return true;
}
