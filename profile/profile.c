/* Each table, and the list of strings, is an array with a hash index that is at most half full.
 * A slot keeps its key's hash, so the index grows without looking at the rows. */
#include "profile/schema.h"

#include <string.h>

enum { FIRST_SLOTS = 512 };

struct slot {
  uint32_t hash, id; /* id 0 if it is free */
};

/* Steps through the slots that hold `hash`, from NULL, and ends on the free slot behind them. */
static struct slot *next_slot(const struct vector *index, uint32_t hash, const struct slot *last) {
  struct slot *slots = index->items;
  size_t mask = index->count - 1, at = (last ? (size_t)(last - slots) + 1 : hash) & mask;
  while (slots[at].id && slots[at].hash != hash)
    at = (at + 1) & mask;
  return &slots[at];
}

static void index_insert(struct vector *index, struct slot entry) {
  struct slot *slot = NULL;
  do
    slot = next_slot(index, entry.hash, slot);
  while (slot->id);
  *slot = entry;
}

static bool index_grow(struct vector *index) {
  struct vector grown = {0};
  if (!vector_extend(&grown, sizeof(struct slot), max_u64(4 * index->count, FIRST_SLOTS)))
    return false;
  const struct slot *slots = index->items;
  for (size_t at = 0; at < index->count; at++)
    if (slots[at].id)
      index_insert(&grown, slots[at]);
  vector_release(index);
  *index = grown;
  return true;
}

static row_id append(struct profile *profile, struct table *table, uint32_t hash, const void *row,
                     size_t size) {
  bool indexable = 2 * table->rows.count < table->index.count || index_grow(&table->index);
  void *room = indexable ? vector_extend(&table->rows, size, 1) : NULL;
  if (!room) {
    profile->truncated = true;
    return 0;
  }
  memcpy(room, row, size);
  index_insert(&table->index, (struct slot){hash, (uint32_t)table->rows.count});
  return table->rows.count;
}

void table_release(struct table *table) {
  vector_release(&table->rows);
  vector_release(&table->index);
}

void profile_release(struct profile *profile) {
  table_release(&profile->strings);
  arena_release(&profile->characters);
  text_release(&profile->scratch);
  for (int table = 0; table < TABLE_COUNT; table++)
    table_release(&profile->tables[table]);
  *profile = (struct profile){0};
}

const char *profile_string(const struct profile *profile, string_id id) {
  return id ? ((const char **)profile->strings.rows.items)[id - 1] : "";
}

static string_id find_string(const struct profile *profile, const char *string, uint32_t hash) {
  if (profile->strings.rows.count)
    for (struct slot *slot = NULL; (slot = next_slot(&profile->strings.index, hash, slot))->id;)
      if (strcmp(profile_string(profile, slot->id), string) == 0)
        return slot->id;
  return 0;
}

string_id profile_find_string(const struct profile *profile, const char *string) {
  return find_string(profile, string, (uint32_t)hash_bytes(string, strlen(string)));
}

string_id profile_intern(struct profile *profile, const char *string) {
  if (!string || !*string)
    return 0;
  size_t length = strlen(string);
  uint32_t hash = (uint32_t)hash_bytes(string, length);
  string_id id = find_string(profile, string, hash);
  if (id)
    return id;
  char *copy = arena_allocate(&profile->characters, length + 1);
  if (!copy) {
    profile->truncated = true;
    return 0;
  }
  memcpy(copy, string, length + 1);
  return append(profile, &profile->strings, hash, &copy, sizeof copy);
}

string_id profile_format(struct profile *profile, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_clear(&profile->scratch);
  text_vformat(&profile->scratch, format, arguments);
  va_end(arguments);
  profile->truncated |= profile->scratch.truncated;
  return profile_intern(profile, text_string(&profile->scratch));
}

static uint32_t hash_key(const struct schema *schema, const uint64_t *row) {
  uint64_t hash = 0;
  for (const struct column *column = schema->columns; column < schema->end;
       row += column_words(column++))
    if (column->rule == RULE_KEY)
      hash = hash_mix(hash, *row);
  return (uint32_t)hash;
}

static bool same_key(const struct schema *schema, const uint64_t *a, const uint64_t *b) {
  size_t at = 0;
  for (const struct column *column = schema->columns; column < schema->end;
       at += column_words(column++))
    if (column->rule == RULE_KEY && a[at] != b[at])
      return false;
  return true;
}

void profile_drop_index(struct profile *profile, enum table_id table) {
  vector_release(&profile->tables[table].index);
}

/* The index is only a cache, so this is no change to the profile. */
static bool restore_index(struct profile *profile, enum table_id table) {
  struct vector *index = &profile->tables[table].index;
  size_t slots = FIRST_SLOTS;
  while (slots <= 2 * profile_count(profile, table))
    slots *= 2;
  if (!vector_extend(index, sizeof(struct slot), slots)) {
    profile->truncated = true;
    return false;
  }
  for (row_id id = 1; id <= profile_count(profile, table); id++)
    index_insert(index, (struct slot){hash_key(&schemas[table], profile_words(profile, table, id)),
                                      (uint32_t)id});
  return true;
}

static row_id find_row(const struct profile *profile, enum table_id table, const uint64_t *row,
                       uint32_t hash) {
  const struct vector *index = &profile->tables[table].index;
  if (profile_count(profile, table) &&
      (index->count || restore_index((struct profile *)profile, table)))
    for (struct slot *slot = NULL; (slot = next_slot(index, hash, slot))->id;)
      if (same_key(&schemas[table], profile_words(profile, table, slot->id), row))
        return slot->id;
  return 0;
}

static bool is_less(const struct column *column, uint64_t a, uint64_t b) {
  return column->type == COLUMN_SIGNED ? (int64_t)a < (int64_t)b : a < b;
}

static void combine(const struct schema *schema, uint64_t *kept, const uint64_t *added) {
  size_t at = 0;
  for (const struct column *column = schema->columns; column < schema->end;
       at += column_words(column++)) {
    if (column->rule == RULE_SUM)
      for (size_t word = at; word < at + column_words(column); word++)
        kept[word] += added[word];
    else if ((column->rule == RULE_MIN && is_less(column, added[at], kept[at])) ||
             (column->rule == RULE_MAX && is_less(column, kept[at], added[at])))
      kept[at] = added[at];
  }
}

row_id profile_find(const struct profile *profile, enum table_id table, const void *row) {
  return find_row(profile, table, row, hash_key(&schemas[table], row));
}

row_id profile_add(struct profile *profile, enum table_id table, const void *row) {
  const struct schema *schema = &schemas[table];
  uint32_t hash = hash_key(schema, row);
  row_id id = find_row(profile, table, row, hash);
  if (!id)
    return append(profile, &profile->tables[table], hash, row, schema->row_size);
  combine(schema, profile_words(profile, table, id), row);
  return id;
}

void *profile_blank_row(void) {
  static union any_row blank;
  return memset(&blank, 0, sizeof blank);
}

void profile_set_fact(struct profile *profile, const char *name, const char *value) {
  row_id id = profile_add_fact(profile, (struct fact_row){.name = profile_intern(profile, name)});
  profile_fact(profile, id)->value = profile_intern(profile, value);
}

const char *profile_get_fact(const struct profile *profile, const char *name) {
  struct fact_row key = {.name = profile_find_string(profile, name)};
  row_id id = key.name ? profile_find_fact(profile, key) : 0;
  return profile_string(profile, profile_fact(profile, id)->value);
}
