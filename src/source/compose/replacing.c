/* Whether a definition is a new form of an older one. */
#include "source/compose/replacing.h"

#include "base/text.h"

#include <string.h>

static bool are_same(const char *left, const char *right)
{
    return left == right || text_equal(left, right);
}

/* Whether the two read the same, blanks apart, up to the parameters or the body. */
static bool open_alike(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " \t\n");
        right += strspn(right, " \t\n");
        if (strchr("({;:", *left) && strchr("({;:", *right))
            return true;
        if (*left != *right)
            return false;
    }
}

bool replacing_is_renamed_by(const struct item *item, const struct item *macro)
{
    if (macro->takes_arguments)
        return item->kind < ITEM_FUNCTION;
    return macro->macro_form >= MACRO_PATH && !item_is_variable(item);
}

static bool macro_replaces(const struct item *macro, const struct item *old)
{
    if (macro->is_declaration || old->is_declaration)
        return false;
    if (old->kind != ITEM_MACRO)
        return !macro->condition && !macro->takes_arguments &&
               !set_overlaps(&macro->defines, &macro->names.uses) &&
               (old->kind == ITEM_CONSTANT || (old->kind == ITEM_TYPE && !old->is_class));
    return !macro->condition || text_equal(macro->guard, old->guard) ||
           text_equal(macro->condition, old->condition);
}

static bool is_same_entity(const struct item *item, const struct item *old, bool loosely)
{
    bool are_functions = item->kind >= ITEM_FUNCTION && old->kind >= ITEM_FUNCTION;

    if (item->is_guide != old->is_guide)
        return false;
    if (!are_functions && (item->kind >= ITEM_FUNCTION || old->kind >= ITEM_FUNCTION))
        return true;
    return (are_same(item->signature, old->signature) ||
            (loosely && text_equal(item->plain_signature, old->plain_signature))) &&
           (!item->switch_type || !old->switch_type ||
            text_equal(item->switch_type, old->switch_type));
}

/* Prototypes pile up without harm, and stay beside a definition so that two can call each other. */
static bool declarations_conflict(const struct item *item, const struct item *old, bool loosely)
{
    if (!old->is_declaration)
        return false;
    if (item->has_defaults && old->has_defaults)
        return true;
    if (item->is_declaration && text_equal(item->text, old->text))
        return true;
    return loosely && !open_alike(item->text, old->text);
}

bool replacing_is_new_form(const struct item *item, const struct item *old, bool loosely)
{
    if (item->kind <= ITEM_USING || old->kind <= ITEM_USING || !set_next(&item->defines, NULL))
        return item->kind == old->kind && text_equal(item->text, old->text) &&
               text_equal(item->scope, old->scope) && are_same(item->condition, old->condition);
    if (item->kind == ITEM_MACRO)
        return macro_replaces(item, old);
    if (item->condition && !are_same(item->condition, old->condition) && !loosely)
        return false;
    /* Code that was written against a macro could seldom use a variable in its place. */
    if (old->kind == ITEM_MACRO)
        return !old->is_declaration && !item->is_declaration && item->kind != ITEM_VARIABLE &&
               !replacing_is_renamed_by(item, old);
    if (!is_same_entity(item, old, loosely))
        return false;
    return !(item->is_declaration || old->is_declaration) ||
           declarations_conflict(item, old, loosely);
}
