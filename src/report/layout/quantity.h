/* Numbers as people read them. Each result is a value, so that it can be a printf argument. */
#ifndef REPORT_LAYOUT_QUANTITY_H
#define REPORT_LAYOUT_QUANTITY_H

struct quantity {
    char text[48];
};

struct quantity quantity_time(double nanoseconds); /* "2.31 ms" */
struct quantity quantity_bytes(double bytes);      /* "16 MiB" */
struct quantity quantity_count(long long count);   /* "1,000,000" */
/* Whole numbers in full, others to four digits; "nan", "inf" and "-inf" whatever the sign bit. */
struct quantity quantity_number(double value);

/* The least of 1, 2 and 5 times a power of ten that divides `range` into at most `steps`. */
double quantity_step(double range, int steps);

#endif
