#include "report/findings/structs.h"

#include "support/sort.h"

#include <string.h>

/* A field is hot if it is used at least this fraction as often as the one that misses. */
enum { HOT_FIELD_DIVISOR = 4 };
enum { WIDEST_SCALAR = 8 };

bool is_sibling_field(const struct profile *profile, row_id field, row_id other) {
  const struct field_row *a = profile_field(profile, field), *b = profile_field(profile, other);
  return a->object == b->object && a->type == b->type;
}

/* The optimiser may have merged the accesses to neighbouring fields into that of the first. */
static bool reaches_field(const struct profile *profile, const struct site_object_row *site_object,
                          row_id field) {
  if (!site_object->field || !is_sibling_field(profile, site_object->field, field))
    return false;
  return profile_field(profile, field)->offset -
             profile_field(profile, site_object->field)->offset <
         max_u64(mean_access_size(&site_object->costs), 1);
}

bool is_hot_field(const struct inquiry *inquiry, const struct suspect *suspect, row_id field) {
  const struct profile *profile = inquiry->profile;
  uint64_t accesses = 0;
  for (row_id id = 1; id <= profile_site_object_count(profile); id++) {
    const struct site_object_row *site_object = profile_site_object(profile, id);
    if (are_neighbours(profile, site_object, &suspect->site_object) &&
        reaches_field(profile, site_object, field))
      accesses += accesses_in(&site_object->costs);
  }
  return accesses > suspect->levels[0].misses / HOT_FIELD_DIVISOR;
}

uint64_t hot_bytes(const struct inquiry *inquiry, const struct suspect *suspect) {
  const struct profile *profile = inquiry->profile;
  uint64_t bytes = 0;
  for (row_id id = 1; id <= profile_field_count(profile); id++)
    if (is_sibling_field(profile, id, suspect->site_object.field) &&
        is_hot_field(inquiry, suspect, id))
      bytes += profile_field(profile, id)->size;
  return bytes;
}

uint64_t struct_size(const struct profile *profile, const struct suspect *suspect) {
  return profile_field(profile, suspect->site_object.field)->type_size;
}

/* The profile has no types, so this is the most that a field's place and size allow. */
static uint64_t alignment_of(const struct field_row *field) {
  uint64_t bits = field->offset | field->size | field->type_size | WIDEST_SCALAR;
  return bits & -bits;
}

static int by_offset(const void *first, const void *second, void *profile) {
  return compare_u64(profile_field(profile, *(const row_id *)first)->offset,
                     profile_field(profile, *(const row_id *)second)->offset);
}

/* A flexible array has no size, and stays last. */
static int by_falling_alignment(const void *first, const void *second, void *profile) {
  const struct field_row *a = profile_field(profile, *(const row_id *)first);
  const struct field_row *b = profile_field(profile, *(const row_id *)second);
  int order = compare_u64(b->size ? alignment_of(b) : 0, a->size ? alignment_of(a) : 0);
  return order ? order : by_offset(first, second, profile);
}

static uint64_t size_in_order(const struct profile *profile, const struct cure *cure) {
  uint64_t size = 0, widest = 1;
  for (int index = 0; index < cure->field_count; index++) {
    const struct field_row *field = profile_field(profile, cure->fields[index]);
    size = align_up(size, alignment_of(field)) + field->size;
    widest = max_u64(widest, alignment_of(field));
  }
  return align_up(size, widest);
}

/* False if there are too many. */
static bool list_fields(const struct inquiry *inquiry, const struct suspect *suspect, bool only_hot,
                        struct cure *cure) {
  cure->field_count = 0;
  for (row_id id = 1; suspect->site_object.field && id <= profile_field_count(inquiry->profile);
       id++) {
    if (!is_sibling_field(inquiry->profile, id, suspect->site_object.field) ||
        (only_hot && !is_hot_field(inquiry, suspect, id)))
      continue;
    if (cure->field_count == MOST_FIELDS)
      return false;
    cure->fields[cure->field_count++] = id;
  }
  return true;
}

/* The first few fields may have to stay where they are. */
static void pack(struct profile *profile, struct cure *cure, int fixed) {
  sort(cure->fields + fixed, (size_t)(cure->field_count - fixed), sizeof(row_id),
       by_falling_alignment, profile);
  cure->amount = size_in_order(profile, cure);
}

void pack_hot_fields(const struct inquiry *inquiry, const struct suspect *suspect,
                     struct cure *cure) {
  list_fields(inquiry, suspect, true, cure);
  pack(inquiry->profile, cure, 0);
}

bool pack_all_fields(const struct inquiry *inquiry, const struct suspect *suspect,
                     struct cure *cure) {
  if (!list_fields(inquiry, suspect, false, cure) || !cure->field_count)
    return false;
  sort(cure->fields, (size_t)cure->field_count, sizeof(row_id), by_offset, inquiry->profile);
  /* Otherwise the padding was asked for, or fields overlap. */
  if (size_in_order(inquiry->profile, cure) != struct_size(inquiry->profile, suspect))
    return false;
  int inherited = 0;
  while (inherited < cure->field_count &&
         profile_field(inquiry->profile, cure->fields[inherited])->inherited)
    inherited++;
  pack(inquiry->profile, cure, inherited);
  /* Only the struct's own fields can move. */
  cure->field_count -= inherited;
  memmove(cure->fields, cure->fields + inherited, (size_t)cure->field_count * sizeof(row_id));
  return true;
}

bool has_fields(const struct profile *profile, row_id object) {
  for (row_id id = 1; id <= profile_field_count(profile); id++)
    if (profile_field(profile, id)->object == object)
      return true;
  return false;
}
