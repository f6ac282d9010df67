/* The struct that a suspect reaches into: which fields its loop uses, and how small they pack. */
#ifndef REPORT_FINDINGS_STRUCTS_H
#define REPORT_FINDINGS_STRUCTS_H

#include "report/findings/suspects.h"

/* Whether any access reached an object through a struct. */
bool has_fields(const struct profile *profile, row_id object);
/* 0 if it reaches into none. */
uint64_t struct_size(const struct profile *profile, const struct suspect *suspect);

bool is_sibling_field(const struct profile *profile, row_id field, row_id other);
/* Whether the suspect's loop commonly uses a field of the suspect's object. */
bool is_hot_field(const struct inquiry *inquiry, const struct suspect *suspect, row_id field);
uint64_t hot_bytes(const struct inquiry *inquiry, const struct suspect *suspect);

/* Both set a cure's fields, in the order that needs least padding, and its size. */
void pack_hot_fields(const struct inquiry *inquiry, const struct suspect *suspect,
                     struct cure *cure);
/* False if the struct is not laid out as its fields alone would have it. */
bool pack_all_fields(const struct inquiry *inquiry, const struct suspect *suspect,
                     struct cure *cure);

#endif
