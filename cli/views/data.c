/* Which data misses, and why. */
#include "cli/views/views.h"

#include "cli/output.h"
#include "cli/views/heap.h"
#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>

json_t *object_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_objects);
  for (row_id id = 1; id <= profile_object_count(profile); id++) {
    const struct object_row *object = profile_object(profile, id);
    /* A profile of release 0.1.0 has only the largest block. */
    set_count(row_at(rows, id), "peak", max_u64(object->peak, object->size));
    if (object->pool) {
      set_value(row_at(rows, id), "peak", json_null());
      set_value(row_at(rows, id), "blocks", json_null());
    }
    set_value(row_at(rows, id), "fields", json_array());
  }
  struct measure measure = usual_measure(profile);
  for (row_id id = 1; id <= profile_field_count(profile); id++) {
    const struct field_row *field = profile_field(profile, id);
    json_t *row = plain_row(profile, TABLE_fields, field);
    json_object_del(row, "object");
    set_value(
        row, DESCRIPTION,
        taken_string_value(format_string(
            ".%s of %s, %" PRIu64 " B at %" PRIu64 ": %s accesses, %s %s",
            profile_string(profile, field->name), profile_string(profile, field->type), field->size,
            field->offset, figure_count(field->costs.of[COST_DR] + field->costs.of[COST_DW]).text,
            figure_count(measure_of(measure, &field->costs)).text, measure.name)));
    json_array_append_new(json_object_get(row_at(rows, field->object), "fields"), row);
  }
  return rows;
}

/* Objects may share a name, so each field says where its own is. */
static json_t *field_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_fields);
  for (row_id id = 1; id <= profile_field_count(profile); id++) {
    const struct object_row *object = profile_object(profile, profile_field(profile, id)->object);
    set_string(row_at(rows, id), "file", profile, object->file);
    set_count(row_at(rows, id), "line", object->line);
  }
  return rows;
}

static void complete_cause(json_t *row) {
  set_count(row, "misses",
            get_count(row, "cold") + get_count(row, "capacity") + get_count(row, "conflict"));
  set_value(row, "used",
            ratio_value(get_count(row, "bytes_used"), get_count(row, "bytes_fetched")));
}

static void offer_causes(const struct profile *profile, struct row_sink *sink) {
  offer_source_rows(profile, TABLE_causes, true, complete_cause, sink);
}

static json_t *sharing_rows(const struct profile *profile) {
  json_t *rows = plain_rows(profile, TABLE_sharing);
  for (row_id id = 1; id <= profile_shared_count(profile); id++)
    set_value(row_at(rows, id), "sharers", json_array());
  for (row_id id = 1; id <= profile_sharer_count(profile); id++) {
    const struct sharer_row *sharer = profile_sharer(profile, id);
    json_t *row = plain_row(profile, TABLE_sharers, sharer);
    json_object_del(row, "shared");
    set_value(row, "is_store", json_boolean(sharer->is_store));
    set_value(row, DESCRIPTION,
              taken_string_value(format_string(
                  "thread %" PRIu64 " %s bytes %s of the line (%s) %s times at %s:%" PRIu64,
                  sharer->thread, sharer->is_store ? "writes" : "reads", get_string(row, "bytes"),
                  get_string(row, "object"), figure_count(sharer->accesses).text,
                  base_name(get_string(row, "file")), get_count(row, "line"))));
    json_array_append_new(json_object_get(row_at(rows, sharer->shared), "sharers"), row);
  }
  return rows;
}

/* clang-format off */
#define HEAP_FIGURES                                                                               \
  {"at_peak", AS_BYTES, "at peak"}, {"peak", AS_BYTES, "own peak"}, {"allocated", AS_BYTES, NULL}, \
  {"blocks", AS_VALUE, NULL}, {"mean_lifetime", AS_VALUE, "lifetime"},                             \
  {"unread", AS_PERCENT, NULL}, {"unwritten", AS_PERCENT, NULL}, {"at_end", AS_BYTES, "at end"},   \
  {"object", AS_NAME, NULL}, {"file", AS_WHERE, "where"}
/* clang-format on */

static const char heap_remark[] =
    "Lifetimes are means, in instructions. Code that is not instrumented adds no blocks or uses.";

const struct view data_views[] = {
    {.name = "objects",
     .help = "Accesses and misses of globals, heap blocks and stack frames.",
     .analysis = "objects",
     .rows = object_rows,
     .order = OWN_EVENTS,
     .is_of_data = true,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"peak", AS_BYTES, "live"},
                                       {"blocks", AS_VALUE, NULL},
                                       {"kind", AS_VALUE, NULL},
                                       {"name", AS_NAME, "object"},
                                       {"file", AS_WHERE, "where"},
                                       {"fields", AS_DETAIL, ""},
                                       {0}}},
    {.name = "fields",
     .help = "The same for each field of a struct.",
     .analysis = "objects",
     .rows = field_rows,
     .order = OWN_EVENTS,
     .is_of_data = true,
     .columns = (const struct shown[]){{"share", AS_PERCENT, NULL},
                                       {OWN_EVENTS, AS_VALUE, NULL},
                                       {"offset", AS_VALUE, NULL},
                                       {"size", AS_VALUE, NULL},
                                       {"name", AS_NAME, "field"},
                                       {"type", AS_NAME, NULL},
                                       {"object", AS_NAME, NULL},
                                       {"file", AS_WHERE, "where"},
                                       {0}}},
    {.name = "heap",
     .help = "Each allocation site's peak, lifetimes, and bytes that were never used.",
     .analysis = "heap",
     .rows = heap_site_rows,
     .order = "peak",
     .columns = (const struct shown[]){HEAP_FIGURES, {"busiest", AS_DETAIL, ""}, {0}},
     .remark = heap_remark},
    {.name = "heap-contexts",
     .help = "The same for each calling context of a site.",
     .analysis = "heap",
     .rows = heap_context_rows,
     .order = "peak",
     .columns = (const struct shown[]){HEAP_FIGURES, {"callers", AS_DETAIL, "from "}, {0}},
     .remark = heap_remark},
    {.name = "causes",
     .help = "Cold, capacity and conflict misses, and how much of each line was used.",
     .analysis = "causes",
     .make = offer_causes,
     .tables = TABLE_BIT(causes),
     .order = "misses",
     .columns = (const struct shown[]){{"level", AS_VALUE, NULL},
                                       {"misses", AS_VALUE, NULL},
                                       {"cold", AS_VALUE, NULL},
                                       {"capacity", AS_VALUE, NULL},
                                       {"conflict", AS_VALUE, NULL},
                                       {"used", AS_PERCENT, NULL},
                                       {"file", AS_SITE, "where"},
                                       {"object", AS_NAME, NULL},
                                       {0}}},
    {.name = "evictions",
     .help = "Which access and object evicted which.",
     .analysis = "causes",
     .table = TABLE_evictions,
     .order = "capacity+conflict",
     .columns = (const struct shown[]){{"level", AS_VALUE, NULL},
                                       {"capacity", AS_VALUE, NULL},
                                       {"conflict", AS_VALUE, NULL},
                                       {"file", AS_SITE, "missed at"},
                                       {"object", AS_NAME, "on"},
                                       {"by_place", AS_SITE, "evicted at"},
                                       {"by_object", AS_NAME, "for"},
                                       {0}}},
    {.name = "sharing",
     .help = "Cache lines that threads share, truly or falsely.",
     .analysis = "sharing",
     .rows = sharing_rows,
     .order = "transfers",
     .columns = (const struct shown[]){{"transfers", AS_VALUE, NULL},
                                       {"lines", AS_VALUE, NULL},
                                       {"kind", AS_VALUE, "sharing"},
                                       {"file", AS_WHERE, "written at"},
                                       {"object", AS_NAME, NULL},
                                       {"sharers", AS_DETAIL, ""},
                                       {0}},
     .remark = "Transfers are those if the threads took turns at every access."},
    {0},
};
