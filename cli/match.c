/* Lines move, so they identify nothing. Rows are grouped by name: a loop by its function's. Within
 * a group, the two sides are put in source order and aligned as diff aligns lines, by how alike
 * the rows are. So a loop keeps its partner when another is added above it. */
#include "cli/match.h"

#include "cli/output.h"
#include "cli/rows.h"
#include "report/layout.h"
#include "support/paths.h"
#include "support/sort.h"

#include <stdlib.h>
#include <string.h>

struct side {
  json_t **rows;
  size_t count;
};

/* A heap block that no variable names is called after its file and line, such as "list.c:12". A
 * region has no kind, and a name such as "size:64" is all its own. */
static char *group_of(const json_t *row) {
  const char *name = get_string(row, "name"), *colon = strrchr(name, ':');
  bool has_line = json_object_get(row, "kind") && colon && colon[1] &&
                  !colon[1 + strspn(colon + 1, "0123456789")];
  return format_string("%s %s %.*s", get_string(row, "kind"), get_string(row, "function"),
                       (int)(has_line ? (size_t)(colon - name) : strlen(name)), name);
}

static void add_to_groups(json_t *groups, const json_t *rows, size_t side) {
  for (size_t index = 0; index < json_array_size(rows); index++) {
    json_t *row = json_array_get(rows, index);
    char *name = group_of(row);
    if (!json_object_get(groups, name))
      set_value(groups, name, json_pack("[[][]]"));
    json_array_append(json_array_get(json_object_get(groups, name), side), row);
    free(name);
  }
}

static int compare_files(const json_t *a, const json_t *b) {
  return strcmp(base_name(get_string(a, "file")), base_name(get_string(b, "file")));
}

static int compare_key(const json_t *a, const json_t *b, const char *key) {
  return compare_u64(get_count(a, key), get_count(b, key));
}

static int in_source_order(const void *a, const void *b) {
  const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
  int order = compare_files(left, right);
  order = order ? order : compare_key(left, right, "line");
  return order ? order : compare_key(left, right, "column");
}

static struct side sorted_side(const json_t *rows) {
  struct side side = {allocate(json_array_size(rows), sizeof(json_t *)), json_array_size(rows)};
  for (size_t index = 0; index < side.count; index++)
    side.rows[index] = json_array_get(rows, index);
  qsort(side.rows, side.count, sizeof(json_t *), in_source_order);
  return side;
}

/* Any two pairs are worth more than one, so the evidence only chooses among the longest alignments.
 */
static uint32_t likeness(const json_t *a, const json_t *b) {
  static const struct {
    const char *key;
    uint32_t worth;
  } evidence[] = {{"iterations", 4}, {"size", 4}, {"entries", 2}, {"column", 2}, {"line", 1}};
  uint32_t score = 32 + (compare_files(a, b) == 0 ? 16 : 0);
  for (size_t index = 0; index < COUNT_OF(evidence); index++)
    score += compare_key(a, b, evidence[index].key) == 0 ? evidence[index].worth : 0;
  return score;
}

static void add_pair(json_t *pairs, json_t *before, json_t *after) {
  json_array_append_new(pairs, json_pack("{sO?sO?}", "before", before, "after", after));
}

static void align(json_t *pairs, struct side before, struct side after) {
  /* best[b * width + a] is the score of the rows from b and from a on. */
  size_t width = after.count + 1;
  uint32_t *best = allocate((before.count + 1) * width, sizeof *best);
  for (size_t b = before.count; b-- > 0;) {
    for (size_t a = after.count; a-- > 0;) {
      uint32_t *here = &best[b * width + a];
      *here = (uint32_t)max_u64(max_u64(here[1], here[width]),
                                here[width + 1] + likeness(before.rows[b], after.rows[a]));
    }
  }
  size_t b = 0, a = 0;
  while (b < before.count && a < after.count) {
    const uint32_t *here = &best[b * width + a];
    if (*here == here[width + 1] + likeness(before.rows[b], after.rows[a]))
      add_pair(pairs, before.rows[b++], after.rows[a++]);
    else if (*here == here[width])
      add_pair(pairs, before.rows[b++], NULL);
    else
      add_pair(pairs, NULL, after.rows[a++]);
  }
  while (b < before.count)
    add_pair(pairs, before.rows[b++], NULL);
  while (a < after.count)
    add_pair(pairs, NULL, after.rows[a++]);
  free(best);
}

json_t *match_rows(const json_t *before, const json_t *after) {
  json_t *groups = json_object(), *pairs = json_array();
  add_to_groups(groups, before, 0);
  add_to_groups(groups, after, 1);
  for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at)) {
    struct side earlier = sorted_side(json_array_get(json_object_iter_value(at), 0));
    struct side later = sorted_side(json_array_get(json_object_iter_value(at), 1));
    align(pairs, earlier, later);
    free(earlier.rows);
    free(later.rows);
  }
  json_decref(groups);
  return pairs;
}
