/* How much memory is touched, in what patterns, and how soon again. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/tree.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>
#include <stdlib.h>

void set_working_sets(json_t *row, const struct profile *profile, const struct profile *sets,
                      row_id node) {
  static const struct {
    const char *access, *min, *mean, *max;
  } keys[] = {{"either", "working_set_min", "working_set_mean", "working_set_max"},
              {"read", "read_min", "read_mean", "read_max"},
              {"written", "written_min", "written_mean", "written_max"}};
  for (size_t index = 0; index < COUNT_OF(keys); index++) {
    struct working_set_row key = {.node = node,
                                  .access = profile_find_string(profile, keys[index].access)};
    row_id id = profile_find_working_set(sets, key);
    const struct working_set_row *set = profile_working_set(sets, id);
    set_value(row, keys[index].min, id ? json_integer((json_int_t)set->min) : json_null());
    set_value(row, keys[index].mean, ratio_value(set->total, set->entries));
    set_value(row, keys[index].max, id ? json_integer((json_int_t)set->max) : json_null());
  }
}

static void offer_working_sets(const struct profile *profile, struct row_sink *sink) {
  struct working_set_row key = {.access = profile_find_string(profile, "either")};
  for (; key.node <= profile_node_count(profile); key.node++) {
    row_id id = profile_find_working_set(profile, key);
    if (!id || !sink_wants_next(sink))
      continue;
    json_t *row = json_object();
    set_value(row, "id", key.node ? json_integer((json_int_t)key.node) : json_null());
    set_value(row, "name",
              key.node ? taken_string_value(node_name(profile, key.node))
                       : json_string("the whole run"));
    set_value(row, "within",
              reference_value(profile, TABLE_nodes, profile_node(profile, key.node)->parent));
    set_count(row, "entries", profile_working_set(profile, id)->entries);
    set_count(row, "partial", profile_working_set(profile, id)->partial);
    set_working_sets(row, profile, profile, key.node);
    sink->take(sink, row);
  }
}

static json_t *timeline_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_timeline);
  for (row_id id = 1; id <= profile_interval_count(profile); id++)
    set_value(row_at(rows, id), "pages", json_array());
  for (row_id id = 1; id <= profile_page_range_count(profile); id++) {
    const struct page_range_row *range = profile_page_range(profile, id);
    json_array_append_new(
        json_object_get(row_at(rows, range->interval), "pages"),
        json_sprintf("0x%" PRIx64 "-0x%" PRIx64, range->address, range->address + range->bytes));
  }
  return rows;
}

static json_t *stride_row(const struct profile *profile, const struct stride_row *stride) {
  const struct loop_row *loop = profile_loop(profile, stride->loop);
  const char *file = base_name(profile_string(profile, loop->file));
  json_t *row = plain_row(profile, TABLE_strides, stride);
  json_object_del(row, "pattern");
  set_value(row, DESCRIPTION,
            taken_string_value(
                stride->regular_steps
                    ? format_string("%+" PRId64 " B in %s of the steps of the loop at %s:%" PRIu64,
                                    stride->bytes,
                                    figure_percent(stride->regular_steps, stride->steps, 0).text,
                                    file, loop->line)
                    : format_string("no usual step in the loop at %s:%" PRIu64, file, loop->line)));
  return row;
}

static void offer_patterns(const struct profile *profile, struct row_sink *sink) {
  struct chains strides = chains_build(profile, TABLE_strides);
  for (row_id id = 1; id <= profile_pattern_count(profile); id++) {
    if (!sink_wants_next(sink))
      continue;
    const struct pattern_row *pattern = profile_pattern(profile, id);
    json_t *row = plain_row(profile, TABLE_patterns, pattern), *steps = json_array();
    json_object_del(row, "is_store");
    set_value(row, "access", json_string(pattern->is_store ? "store" : "load"));
    for (row_id stride = strides.first[id]; stride; stride = strides.next[stride])
      json_array_append_new(steps, stride_row(profile, profile_stride(profile, stride)));
    set_value(row, "strides", steps);
    sink->take(sink, row);
  }
  chains_release(&strides);
}

static json_t *footprint_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_footprints);
  for (row_id id = 1; id <= profile_footprint_count(profile); id++) {
    const struct footprint_row *footprint = profile_footprint(profile, id);
    if (footprint->thread == ALL_THREADS)
      set_value(row_at(rows, id), "thread", json_string("union"));
    set_count(row_at(rows, id), "bytes", footprint_chunks(footprint) * footprint->chunk_size);
  }
  return rows;
}

const struct view locality_views[] = {
    {.name = "footprint",
     .help = "Chunks loaded, stored and executed by each thread, and by any.",
     .analysis = "footprint",
     .rows = footprint_rows},
    {.name = "chunks",
     .help = "The most referenced chunks, if --top-chunks asked for them.",
     .analysis = "footprint",
     .table = TABLE_hot_chunks,
     .order = "loads+stores+fetches"},
    {.name = "workingset",
     .help = "Memory touched in one entry of each node of the tree.",
     .analysis = "workingset",
     .make = offer_working_sets,
     .tables = TABLE_BIT(working_sets),
     .order = "working_set_max",
     .columns = (const struct shown[]){{"entries", AS_VALUE, NULL},
                                       {"working_set_min", AS_BYTES, "min"},
                                       {"working_set_mean", AS_BYTES, "mean"},
                                       {"working_set_max", AS_BYTES, "max"},
                                       {"read_max", AS_BYTES, "max read"},
                                       {"written_max", AS_BYTES, "max written"},
                                       {"name", AS_NAME, "node"},
                                       {"within", AS_VALUE, NULL},
                                       {0}}},
    {.name = "timeline",
     .help = "Memory touched in each interval of a thread's instructions.",
     .analysis = "workingset",
     .rows = timeline_rows,
     .columns = (const struct shown[]){{"thread", AS_VALUE, NULL},
                                       {"start", AS_VALUE, NULL},
                                       {"instructions", AS_VALUE, NULL},
                                       {"read", AS_BYTES, NULL},
                                       {"written", AS_BYTES, NULL},
                                       {"either", AS_BYTES, NULL},
                                       {"pages", AS_DETAIL, ""},
                                       {0}}},
    {.name = "patterns",
     .help = "Each access's stream of addresses, and its stride in each loop.",
     .analysis = "patterns",
     .make = offer_patterns,
     .tables = TABLE_BIT(strides),
     .order = "accesses",
     .columns = (const struct shown[]){{"accesses", AS_VALUE, NULL},
                                       {"access", AS_VALUE, NULL},
                                       {"size", AS_VALUE, NULL},
                                       {"kind", AS_VALUE, "pattern"},
                                       {"variable", AS_NAME, NULL},
                                       {"file", AS_SITE, "where"},
                                       {"function", AS_NAME, NULL},
                                       {"runs", AS_DETAIL, ""},
                                       {"strides", AS_DETAIL, ""},
                                       {0}}},
    {0},
};
