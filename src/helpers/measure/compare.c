/* Goes through two arrays, and words the result. */
#include "helpers/measure/exported.h"
#include "helpers/measure/patterns.h"
#include "report/layout/quantity.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Errors up to this many times the tolerance may be those of a long sum. */
enum { ROUNDING = 30 };

/* Each index is that of a number, or SIZE_MAX. */
struct findings {
    size_t first, worst, first_nan, first_expected_nan;
    size_t nans, expected_nans, infinities;
    long double worst_error;   /* among the finite numbers that differ */
    long double largest_error; /* among those that agree */
    bool is_far_off, is_varied;
};

static void mark(struct comparison *comparison, size_t element)
{
    if (!comparison->differs) {
        comparison->differs = xcalloc(comparison->elements, 1);
        comparison->first = element;
    }
    comparison->differing += !comparison->differs[element];
    comparison->differs[element] = true;
    comparison->last = element;
}

static void note_difference(const struct comparison *comparison, size_t index, long double got,
                            long double expected, struct findings *findings)
{
    long double error = fabsl(got - expected);

    if (findings->first == SIZE_MAX)
        findings->first = findings->worst = index;
    if (isnan(got) && !findings->nans++)
        findings->first_nan = index;
    if (isnan(expected) && !findings->expected_nans++)
        findings->first_expected_nan = index;
    findings->infinities += isinf(got) != 0;
    findings->is_far_off |=
        got == 0 || !isfinite(error) ||
        error > ROUNDING * tolerance_at(&comparison->tolerance, index, expected);
    if (isfinite(error) && error > findings->worst_error) {
        findings->worst_error = error;
        findings->worst = index;
    }
}

static struct findings go_through(struct comparison *comparison)
{
    struct findings findings = {.first = SIZE_MAX};
    long double first_expected = number_at(&comparison->expected, 0);

    for (size_t i = 0; i < comparison->got.count; i++) {
        long double got = number_at(&comparison->got, i);
        long double expected = number_at(&comparison->expected, i);

        findings.is_varied |= expected != first_expected;
        if (!comparison_agrees(comparison, i, got, expected)) {
            mark(comparison, i / comparison->channels);
            note_difference(comparison, i, got, expected, &findings);
        } else if (got != expected && fabsl(got - expected) > findings.largest_error) {
            findings.largest_error = fabsl(got - expected);
        }
    }
    return findings;
}

static void add_index(const struct comparison *comparison, size_t index, struct buf *out)
{
    buf_addf(out, "[%zu]", index / comparison->channels);
    if (comparison->channels > 1)
        buf_addf(out, ".%c", "xyzw"[index % comparison->channels % 4]);
}

static void add_value(const struct numbers *numbers, size_t index, struct buf *out)
{
    long double value = number_at(numbers, index);

    buf_addf(out, "%.*Lg", precision_of(numbers).digits, isnan(value) ? fabsl(value) : value);
}

static void add_example(const struct comparison *comparison, const char *title, size_t index,
                        struct buf *out)
{
    buf_addf(out, "    %s: ", title);
    add_index(comparison, index, out);
    buf_adds(out, " is ");
    add_value(&comparison->got, index, out);
    buf_adds(out, ", expected ");
    add_value(&comparison->expected, index, out);
    buf_adds(out, "\n");
}

static void add_nans(const struct comparison *comparison, size_t count, const char *whose,
                     size_t first, struct buf *out)
{
    if (!count)
        return;
    buf_addf(out, "    %s %s%s NaN, %sat ", quantity_count((long long)count).text, whose,
             count == 1 ? "is" : "are", count == 1 ? "" : "the first ");
    add_index(comparison, first, out);
    buf_adds(out, ".\n");
}

static void add_tolerance(const struct comparison *comparison, size_t index, bool may_be_rounding,
                          struct buf *out)
{
    const struct tolerance *tolerance = &comparison->tolerance;

    if (tolerance->exact_below > fabsl(number_at(&comparison->expected, index)))
        buf_adds(out, "    Both arrays hold only whole numbers, which by default must be equal.");
    else if (tolerance->rtol > 0 || tolerance->atols[0] > 0)
        buf_addf(out, "    Allowed: %.3g + %.3g * |expected|%s%s.%s",
                 tolerance->atols[index / NEIGHBOURHOOD], tolerance->rtol,
                 tolerance->is_default ? ", the default for " : "",
                 tolerance->is_default ? tolerance->precision.name : "",
                 may_be_rounding ? " Errors this small may be rounding: {.rtol = R} allows more."
                                 : "");
}

static void describe_mismatch(const struct comparison *comparison, const struct findings *findings,
                              struct buf *out)
{
    buf_addf(out, "%s of %s value%s differ%s.\n",
             quantity_count((long long)comparison->differing).text,
             quantity_count((long long)comparison->elements).text,
             comparison->elements == 1 ? "" : "s", comparison->differing == 1 ? "s" : "");
    add_example(comparison,
                findings->worst != findings->first ? "First"
                : comparison->differing == 1       ? "Wrong"
                                                   : "First and worst",
                findings->first, out);
    if (findings->worst != findings->first)
        add_example(comparison, "Worst", findings->worst, out);
    add_nans(comparison, findings->nans, "", findings->first_nan, out);
    add_nans(comparison, findings->expected_nans, "of the expected values ",
             findings->first_expected_nan, out);
    if (findings->infinities)
        buf_addf(out, "    %s %s infinite.\n", quantity_count((long long)findings->infinities).text,
                 findings->infinities == 1 ? "is" : "are");

    bool has_pattern = patterns_describe(comparison, findings->worst, out);
    add_tolerance(comparison, findings->worst, !has_pattern && !findings->is_far_off, out);
}

static void describe_match(const struct comparison *comparison, const struct findings *findings,
                           struct buf *out)
{
    if (comparison->elements == 1)
        buf_adds(out, "the value agrees");
    else
        buf_addf(out, "all %s values agree", quantity_count((long long)comparison->elements).text);
    if (findings->largest_error > 0)
        buf_addf(out, ", to within %.2Lg.", findings->largest_error);
    else if (findings->is_varied || comparison->elements == 1)
        buf_adds(out, " exactly.");
    else
        buf_addf(out, " exactly: each is %Lg.", number_at(&comparison->expected, 0));
}

static struct numbers numbers_of(const struct jc_compared *array, size_t count)
{
    return (struct numbers){(char)array->jc_kind, (size_t)array->jc_size, count, array->jc_data};
}

int jc_compare(const struct jc_compared *got, const struct jc_compared *expected, size_t count,
               int channels, double rtol, double atol, char *words)
{
    struct comparison comparison = {numbers_of(got, count * (size_t)channels),
                                    numbers_of(expected, count * (size_t)channels),
                                    (size_t)channels, .elements = count};
    struct buf text = BUF_INIT;

    comparison.tolerance = tolerance_choose(&comparison.got, &comparison.expected, rtol, atol);

    struct findings findings = go_through(&comparison);
    (comparison.differing ? describe_mismatch : describe_match)(&comparison, &findings, &text);
    buf_trim_end(&text);
    snprintf(words, JC_MEASURE_TEXT_SIZE, "%s", buf_text(&text));
    buf_release(&text);
    tolerance_release(&comparison.tolerance);
    free(comparison.differs);
    return !comparison.differing;
}

static void exit_with_failure(void)
{
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

void jc_fail_at_exit(void)
{
    static bool is_set;

    if (!is_set)
        atexit(exit_with_failure);
    is_set = true;
}
