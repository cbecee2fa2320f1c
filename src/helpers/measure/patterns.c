/* Each rule leaves room for wrong elements that happen to be right, as a 0 often is. */
#include "helpers/measure/patterns.h"

#include "report/layout/quantity.h"

enum { FEWEST_FOR_A_RULE = 3, RUNS_LOOKED_AT = 64 };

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

static void describe_places(const struct comparison *comparison, struct buf *out)
{
    size_t first = comparison->first, last = comparison->last;
    bool is_dense = (double)comparison->differing >= MOSTLY * (double)(last - first + 1);
    bool is_at_end = last == comparison->elements - 1;
    struct stripes stripes;

    if (find_stripes(comparison, &stripes))
        describe_stripes(&stripes, out);
    else if (!is_dense || comparison->elements < FEWEST_FOR_A_RULE || (first <= 1 && is_at_end))
        return;
    else if (is_at_end)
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
    long long shift;
    size_t side; /* of a square that is transposed; or 0 */
};

static bool fits(const struct comparison *comparison, struct guess guess)
{
    size_t channels = comparison->channels, tried = 0;

    for (size_t i = comparison->first; i <= comparison->last; i++) {
        size_t source =
            guess.side ? i % guess.side * guess.side + i / guess.side : i + (size_t)guess.shift;

        if (!comparison->differs[i] || source >= comparison->elements)
            continue;
        for (size_t part = 0; part < channels; part++) {
            long double expected =
                comparison_value(&comparison->expected, source * channels + part);

            if (!comparison_agrees(comparison,
                                   comparison_value(&comparison->got, i * channels + part),
                                   guess.factor * expected + guess.offset))
                return false;
        }
        tried++;
    }
    return tried >= FEWEST_FOR_A_RULE;
}

static bool are_all(const struct comparison *comparison, long double value)
{
    for (size_t i = comparison->first * comparison->channels;
         i < (comparison->last + 1) * comparison->channels; i++)
        if (comparison->differs[i / comparison->channels] &&
            comparison_value(&comparison->got, i) != value)
            return false;
    return comparison->differing >= FEWEST_FOR_A_RULE;
}

static void describe_values(const struct comparison *comparison, size_t worst, struct buf *out)
{
    long double got = comparison_value(&comparison->got, worst);
    long double expected = comparison_value(&comparison->expected, worst);

    if (are_all(comparison, got))
        buf_addf(out, "    The wrong values are all %Lg, as if nothing had written them.\n", got);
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

void patterns_describe(const struct comparison *comparison, size_t worst, struct buf *out)
{
    size_t side = (size_t)llround(sqrt((double)comparison->elements));

    if (side * side == comparison->elements && fits(comparison, (struct guess){1, .side = side})) {
        buf_addf(out, "    They are those of the transposed %zu x %zu matrix.\n", side, side);
        return;
    }
    describe_places(comparison, out);
    describe_values(comparison, worst, out);
}
