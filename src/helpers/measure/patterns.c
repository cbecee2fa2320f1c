/* Each rule leaves room for wrong elements that happen to be right, as a 0 often is. */
#include "helpers/measure/patterns.h"

#include "report/layout/quantity.h"

#include <string.h>

enum { FEWEST_FOR_A_RULE = 3, FEWEST_FOR_PLACES = 8, RUNS_LOOKED_AT = 64 };
enum { WIDEST_MATRIX = 1 << 16, DEEPEST_BORDER = 4 };

static const double MOSTLY = 0.9;

static struct quantity counted(size_t count)
{
    return quantity_count((long long)count);
}

static const char *ordinal_ending(size_t number)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};

    return number % 10 < 4 && number / 10 % 10 != 1 ? endings[number % 10] : "th";
}

/* `length` elements out of every `period`, from the one at `start` on. */
struct stripes {
    size_t period, start, length;
};

/* The distance that most often lies between the starts of two runs of wrong elements. */
static size_t usual_period(const struct comparison *comparison)
{
    size_t gaps[RUNS_LOOKED_AT], count = 0, previous = comparison->first, best = 0, most = 1;

    for (size_t i = previous + 1; i <= comparison->last && count < RUNS_LOOKED_AT; i++) {
        if (comparison->differs[i] && !comparison->differs[i - 1]) {
            gaps[count++] = i - previous;
            previous = i;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;

        for (size_t j = 0; j < count; j++)
            alike += gaps[j] == gaps[i];
        if (alike > most) {
            most = alike;
            best = gaps[i];
        }
    }
    return best;
}

static bool is_wrong_anywhere(const struct comparison *comparison, size_t place, size_t period)
{
    for (size_t i = place; i <= comparison->last; i += period)
        if (comparison->differs[i])
            return true;
    return false;
}

static bool find_stripes(const struct comparison *comparison, struct stripes *stripes)
{
    size_t period = usual_period(comparison), runs = 0;
    bool was_wrong = period && is_wrong_anywhere(comparison, period - 1, period);

    *stripes = (struct stripes){.period = period};
    for (size_t place = 0; place < period; place++) {
        bool is_wrong = is_wrong_anywhere(comparison, place, period);

        if (is_wrong && !was_wrong) {
            stripes->start = place;
            runs++;
        }
        stripes->length += is_wrong;
        was_wrong = is_wrong;
    }
    return runs == 1 &&
           (double)comparison->differing * (double)period >=
               MOSTLY * (double)(comparison->last - comparison->first) * (double)stripes->length;
}

static void describe_stripes(const struct stripes *stripes, struct buf *out)
{
    size_t period = stripes->period, last = (stripes->start + stripes->length - 1) % period;

    if (stripes->length == 1)
        buf_addf(out, "    Every %zu%s differs: those where index %% %zu is %zu.\n", period,
                 ordinal_ending(period), period, stripes->start);
    else if (stripes->length == period - 1)
        buf_addf(out, "    Only every %zu%s is right: those where index %% %zu is %zu.\n", period,
                 ordinal_ending(period), period, (last + 1) % period);
    else
        buf_addf(out, "    %zu of every %zu differ: those where index %% %zu is from %zu %s %zu.\n",
                 stripes->length, period, period, stripes->start,
                 last < stripes->start ? "on, or up to" : "to", last);
}

/* Whether the wrong elements are those within `depth` of the edges of rows of that width. */
static bool fill_border(const struct comparison *comparison, size_t width, size_t depth)
{
    size_t height = comparison->elements / width;

    if (width <= 2 * depth + 1 || height <= 2 * depth + 1 ||
        (double)comparison->differing <
            MOSTLY * (double)(comparison->elements - (width - 2 * depth) * (height - 2 * depth)))
        return false;
    for (size_t row = depth; row < height - depth; row++)
        if (memchr(comparison->differs + row * width + depth, true, width - 2 * depth))
            return false;
    return true;
}

static bool describe_border(const struct comparison *comparison, struct buf *out)
{
    for (size_t width = 1; width <= WIDEST_MATRIX && width < comparison->elements; width++) {
        for (size_t depth = 1; comparison->elements % width == 0 && depth <= DEEPEST_BORDER;
             depth++) {
            if (fill_border(comparison, width, depth)) {
                buf_addf(out, "    Only the border of a %zu x %zu grid differs, %zu deep.\n",
                         comparison->elements / width, width, depth);
                return true;
            }
        }
    }
    return false;
}

static void describe_places(const struct comparison *comparison, struct buf *out)
{
    size_t first = comparison->first, last = comparison->last, span = last - first + 1;
    bool is_dense = (double)comparison->differing >= MOSTLY * (double)span;
    struct stripes stripes;

    if (comparison->elements < FEWEST_FOR_PLACES || describe_border(comparison, out))
        return;
    if (find_stripes(comparison, &stripes))
        describe_stripes(&stripes, out);
    else if (!is_dense || span + 2 >= comparison->elements)
        return;
    else if (last == comparison->elements - 1)
        buf_addf(out, "    Only the tail differs, from [%zu] on. Does the grid cover all %s?\n",
                 first, counted(comparison->elements).text);
    else if (first == 0)
        buf_addf(out, "    Only the head differs, up to [%zu].\n", last);
    else if (first < last)
        buf_addf(out, "    Only one stretch differs, from [%zu] to [%zu].\n", first, last);
}

/* A wrong number, were it `factor` times an expected one, plus `offset`. */
struct guess {
    long double factor, offset;
    /* Which expected one. */
    long long shift;
    bool is_reversed;
    size_t transposed_width;
};

static size_t source_of(const struct comparison *comparison, struct guess guess, size_t element)
{
    size_t width = guess.transposed_width;

    if (width)
        return element % width * (comparison->elements / width) + element / width;
    return guess.is_reversed ? comparison->elements - 1 - element : element + (size_t)guess.shift;
}

static bool fits(const struct comparison *comparison, struct guess guess)
{
    size_t channels = comparison->channels, tried = 0;
    /* A new order shows in the elements that are right as well. */
    bool is_reordering = guess.is_reversed || guess.transposed_width;
    size_t last = is_reordering ? comparison->elements - 1 : comparison->last;

    for (size_t i = is_reordering ? 0 : comparison->first; i <= last; i++) {
        size_t source = source_of(comparison, guess, i);

        if ((!is_reordering && !comparison->differs[i]) || source >= comparison->elements)
            continue;
        for (size_t part = 0; part < channels; part++)
            if (!comparison_agrees(
                    comparison, source * channels, number_at(&comparison->got, i * channels + part),
                    guess.factor * number_at(&comparison->expected, source * channels + part) +
                        guess.offset))
                return false;
        tried++;
    }
    return tried >= FEWEST_FOR_A_RULE;
}

static bool describe_order(const struct comparison *comparison, struct buf *out)
{
    if (fits(comparison, (struct guess){1, .is_reversed = true})) {
        buf_adds(out, "    They are the expected ones in reverse.\n");
        return true;
    }
    for (size_t width = 2; width <= WIDEST_MATRIX && width < comparison->elements; width++) {
        if (comparison->elements % width == 0 &&
            fits(comparison, (struct guess){1, .transposed_width = width})) {
            buf_addf(out, "    They are those of the transposed %zu x %zu matrix.\n", width,
                     comparison->elements / width);
            return true;
        }
    }
    return false;
}

static bool are_all(const struct comparison *comparison, long double value)
{
    for (size_t i = comparison->first * comparison->channels;
         i < (comparison->last + 1) * comparison->channels; i++)
        if (comparison->differs[i / comparison->channels] &&
            number_at(&comparison->got, i) != value)
            return false;
    return comparison->differing >= FEWEST_FOR_A_RULE;
}

static void describe_values(const struct comparison *comparison, size_t worst, struct buf *out)
{
    long double got = number_at(&comparison->got, worst);
    long double expected = number_at(&comparison->expected, worst);

    if (are_all(comparison, got))
        buf_addf(out, "    The wrong values are all %Lg%s.\n", got,
                 got == 0 ? ", as if nothing had written them" : "");
    else if (fits(comparison, (struct guess){1, .shift = 1}))
        buf_adds(out, "    Each is the value that is expected one place later.\n");
    else if (fits(comparison, (struct guess){1, .shift = -1}))
        buf_adds(out, "    Each is the value that is expected one place earlier.\n");
    else if (expected != 0 && fits(comparison, (struct guess){.factor = got / expected}))
        buf_addf(out, "    Each is %.6Lg times the expected value.\n", got / expected);
    else if (fits(comparison, (struct guess){1, .offset = got - expected}))
        buf_addf(out, "    Each is %.6Lg too %s.\n", fabsl(got - expected),
                 got > expected ? "large" : "small");
}

bool patterns_describe(const struct comparison *comparison, size_t worst, struct buf *out)
{
    size_t before = out->length;

    if (!describe_order(comparison, out)) {
        describe_places(comparison, out);
        describe_values(comparison, worst, out);
    }
    return out->length > before;
}
