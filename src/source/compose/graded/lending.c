/* Finds the newest cell for each name that a test lacks, and then what acts unnamed. */
#include "source/compose/graded/lending.h"

#include "base/text.h"
#include "source/compose/graded/drafts.h"
#include "source/compose/reach.h"

#include <stdlib.h>

struct offer {
    struct realm *realm;
    const struct item *item;
    bool is_promise; /* a prototype or the like */
};

static struct realm *test_of(const struct realms *realms)
{
    return &realms->items[realms->count - 1];
}

/* What a program took from the remembered definitions is there for that program alone. */
static bool is_offered(const struct realms *realms, const struct realm *realm,
                       const struct item *item)
{
    return realm == realms->items || item->is_of_program;
}

static bool defines(const struct item *item, const char *name)
{
    return item->kind != ITEM_INCLUDE && !item->is_branch && !realm_is_attached(item) &&
           set_has(&item->defines, name);
}

/* Whether it has more than a prototype of a name of file scope, perhaps in a header. */
static bool settles(const struct item *item, const char *name)
{
    for (size_t i = 0; i < item->included.parts.count; i++)
        if (settles(&item->included.parts.items[i], name))
            return true;
    return defines(item, name) && !item->is_declaration && !*item->qualifier;
}

static bool is_in_view(const struct realm *realm, const struct item *item, const struct set *uses)
{
    struct set names = {0};

    if (!*item->qualifier)
        return true;
    realm_list_names(item, &names);

    bool is = set_overlaps(&names, uses);
    for (size_t i = 0; i < realm->items->count; i++)
        is |= realm->items->items[i].kind == ITEM_USING &&
              set_overlaps(&names, &realm->items->items[i].names.uses);
    set_release(&names);
    return is;
}

/* `is_inner` asks for one that is in a namespace. */
static struct offer find_newest(const struct realms *realms, const char *name,
                                const struct set *uses, bool is_inner)
{
    struct offer best = {0};

    for (struct realm *realm = realms->items; realm < test_of(realms); realm++) {
        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];

            if (!is_offered(realms, realm, item) || (*item->qualifier != '\0') != is_inner ||
                !(defines(item, name) || set_has(&item->provides, name)) ||
                !is_in_view(realm, item, uses))
                continue;

            bool is_promise = is_inner ? item->is_declaration : !settles(item, name);
            if (!best.item || is_promise < best.is_promise ||
                (is_promise == best.is_promise && item->turn >= best.item->turn))
                best = (struct offer){realm, item, is_promise};
        }
    }
    return best;
}

static void lend(struct offer offer, const char *name, struct strv *notes)
{
    struct realm *realm = offer.realm;

    if (!realm)
        return;
    if (*offer.item->qualifier)
        realm_list_names(offer.item, &realm->lent);
    else
        set_add(set_has(&offer.item->names.macros, name) ? &realm->lent_macros : &realm->lent,
                name);
    drafts_mark(realm, offer.item, notes);
    for (size_t i = 0; i < realm->items->count; i++)
        realm->is_wanted[i] |= defines(&realm->items->items[i], name) ||
                               set_has(&realm->items->items[i].provides, name);
}

/* Those that ## or a flag such as -DOPERATION=add may bring in. */
static void add_unspelled(const struct realms *realms, const char *flags, struct set *uses)
{
    struct set all = {0}, words = {0};
    bool pastes = false;

    set_add_all(&words, uses);
    for (const struct realm *realm = realms->items; realm <= test_of(realms); realm++) {
        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];

            realm_list_names(item, &all);
            if (!item->names.pastes ||
                (realm != test_of(realms) && !set_overlaps(&item->names.macros, uses)))
                continue;
            pastes = true;
            set_add_all(&words, &item->names.uses);
        }
    }
    SET_FOREACH(&all, name)
        if ((pastes && reach_can_paste(name, &words)) ||
            (strchr(flags, '=') && text_has_word(strchr(flags, '='), name)))
            set_add(uses, name);
    set_release(&words);
    set_release(&all);
}

static void lend_names(const struct realms *realms, const char *flags, struct strv *notes)
{
    const struct items *test = test_of(realms)->items;
    struct set uses = {0};

    for (size_t i = 0; i < test->count; i++)
        SET_FOREACH(&test->items[i].names.uses, use)
            set_add(&uses, names_plain(use));
    add_unspelled(realms, flags, &uses);
    SET_FOREACH(&uses, name) {
        struct offer inner = find_newest(realms, name, &uses, true);
        bool is_own = false;

        for (size_t i = 0; i < test->count; i++) {
            const struct item *item = &test->items[i];

            is_own |= !item->is_default && settles(item, name);
            if (inner.item && defines(item, name) && !item->is_declaration &&
                text_equal(item->qualifier, inner.item->qualifier))
                inner = (struct offer){0};
        }
        if (!is_own)
            lend(find_newest(realms, name, &uses, false), name, notes);
        lend(inner, name, notes);
    }
    set_release(&uses);
}

/* The shapes of the attached items that two realms spell differently. */
static void list_disputed(const struct realms *realms, struct set *disputed)
{
    json_t *texts = json_object();

    for (const struct realm *realm = realms->items; realm <= test_of(realms); realm++) {
        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];
            struct buf shape = BUF_INIT;

            if (!realm_is_attached(item) || item->is_declaration)
                continue;
            realm_add_shape(item, &shape);
            if (!text_equal(json_get_text(texts, shape.data, item->text), item->text))
                set_add(disputed, shape.data);
            json_object_set_new_nocheck(texts, shape.data, json_string_nocheck(item->text));
            buf_release(&shape);
        }
    }
    json_decref(texts);
}

static void part_namespaces(const struct realms *realms)
{
    json_t *identities = json_object();
    struct set parted = {0};

    for (const struct realm *realm = realms->items; realm <= test_of(realms); realm++) {
        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];
            struct buf shape = BUF_INIT;

            if (!realm->parts[i].is_kept || !realm_is_in_namespace(item) || item->is_declaration ||
                item->kind <= ITEM_MACRO)
                continue;

            struct hash identity = realm_identity_of(realm, i);
            realm_add_shape(item, &shape);
            if (!text_equal(json_get_text(identities, shape.data, identity.hex), identity.hex))
                realm_list_names(item, &parted);
            json_object_set_new_nocheck(identities, shape.data, json_string(identity.hex));
            buf_release(&shape);
        }
    }
    for (struct realm *realm = realms->items; realm <= test_of(realms); realm++)
        set_add_all(&realm->own_namespaces, &parted);
    set_release(&parted);
    json_decref(identities);
}

static void add_meanings(struct realm *realm, const struct item *item,
                         void (*list)(const struct item *, struct set *), struct set *meanings)
{
    struct set names = {0};

    list(item, &names);
    SET_FOREACH(&names, name)
        if (*realm_meaning_of(realm, name))
            set_add(meanings, realm_meaning_of(realm, name));
    set_release(&names);
}

/* The answer may be an operator or a member of a class that another cell defines. */
static void lend_attached(const struct realms *realms, const struct selection *like)
{
    struct set in_play = {0};

    for (struct realm *realm = realms->items; realm < test_of(realms); realm++)
        for (size_t i = 0; i < realm->items->count; i++)
            if (realm->parts[i].is_kept)
                add_meanings(realm, &realm->items->items[i], realm_list_names, &in_play);
    for (struct realm *realm = realms->items; realm < test_of(realms); realm++) {
        bool has_more = false;

        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];
            struct set missing = {0};

            if (realm->parts[i].is_kept || !realm_is_attached(item) ||
                !is_offered(realms, realm, item))
                continue;
            add_meanings(realm, item, realm_list_subjects, &missing);
            set_remove_all(&missing, &in_play);
            if (!set_next(&missing, NULL))
                has_more = realm->is_wanted[i] = true;
            set_release(&missing);
        }
        if (has_more)
            realm_select(realm, like, ROLE_DEFINITIONS);
    }
    set_release(&in_play);
}

struct claim {
    struct realm *realm;
    size_t position;
};

static const struct item *item_of(struct claim claim)
{
    return &claim.realm->items->items[claim.position];
}

static void settle_claims(const struct realms *realms, const struct claim *claims,
                          struct positions rivals)
{
    struct claim best = claims[rivals.items[0]];

    for (size_t i = 1; i < rivals.count; i++) {
        struct claim claim = claims[rivals.items[i]];

        if (claim.realm == test_of(realms) || item_of(claim)->turn > item_of(best)->turn)
            best = claim;
    }

    struct hash winner = realm_identity_of(best.realm, best.position);
    for (size_t i = 0; i < rivals.count; i++) {
        struct claim claim = claims[rivals.items[i]];

        if (claim.realm != best.realm &&
            (best.realm == test_of(realms) ||
             !text_equal(realm_identity_of(claim.realm, claim.position).hex, winner.hex)))
            claim.realm->parts[claim.position].rival = item_of(best);
    }
}

static void find_rivals(const struct realms *realms)
{
    struct multimap by_key = {0};
    struct claim *claims = NULL;
    size_t count = 0;

    for (struct realm *realm = realms->items; realm <= test_of(realms); realm++) {
        for (size_t i = 0; i < realm->items->count; i++) {
            const struct item *item = &realm->items->items[i];
            struct set subjects = {0};
            struct buf key = BUF_INIT;

            if (!realm->parts[i].is_kept || !realm_is_attached(item) || item->is_declaration)
                continue;
            realm_add_shape(item, &key);
            realm_list_subjects(item, &subjects);
            SET_FOREACH(&subjects, subject)
                buf_adds(&key, realm_meaning_of(lending_home_of(realms, realm, subject), subject));
            multimap_add(&by_key, key.data, count);
            *APPEND(claims, count) = (struct claim){realm, i};
            set_release(&subjects);
            buf_release(&key);
        }
    }
    for (size_t i = 0; claims && i < by_key.count; i++)
        settle_claims(realms, claims, by_key.lists[i]);
    multimap_release(&by_key);
    free(claims);
}

struct realm *lending_home_of(const struct realms *realms, struct realm *realm, const char *name)
{
    for (size_t i = realms->count - 1; realm == test_of(realms) && i-- > 0;)
        if (set_has(&realms->items[i].lent, name))
            return &realms->items[i];
    return realm;
}

void lending_decide(struct realms *realms, const struct selection *like, struct strv *notes)
{
    struct realm *test = test_of(realms);
    struct set disputed = {0};

    lend_names(realms, like->circumstances, notes);
    list_disputed(realms, &disputed);
    for (struct realm *realm = realms->items; realm <= test; realm++) {
        realm_index(realm, &disputed);
        if (realm == realms->items || realm->lent.members || realm->lent_macros.members)
            realm_select(realm, like, ROLE_SNIPPET);
    }
    for (size_t i = 0; i < test->items->count; i++)
        test->parts[i].is_kept = true;
    part_namespaces(realms);
    lend_attached(realms, like);
    find_rivals(realms);
    set_release(&disputed);
}
