/* The profile's strings are pprof's string table. Each place is the location of the same number,
 * with a line for each call that it was inlined at. Behind those comes a location for each
 * function, which stands for a call whose place is not known. */
#include "cli/commands/pprof.h"

#include "cli/output.h"
#include "cli/protobuf.h"
#include "cli/select.h"
#include "cli/stacks.h"
#include "profile/schema.h"
#include "report/layout.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

/* The numbers of the fields of each message. */
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE,
  PROFILE_MAPPING,
  PROFILE_LOCATION,
  PROFILE_FUNCTION,
  PROFILE_STRING_TABLE,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_SAMPLE_TYPE,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_STRING };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINES = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_START_LINE };

struct writer {
  struct profile *profile;
  struct measure sum; /* a type of sample behind the events, if it has any */
  struct map mappings, functions;
  struct text out, message, part;
};

static const char *unit_of(uint64_t costs) {
  const uint64_t bytes = 1U << COST_ALLOC_SIZE | 1U << COST_BYTES_READ | 1U << COST_BYTES_WRITTEN;
  if (costs == 1U << COST_SYS_TIME)
    return "nanoseconds";
  return costs & ~bytes ? "count" : "bytes";
}

static void write_string(struct writer *writer, struct text *message, unsigned field,
                         const char *string) {
  protobuf_number(message, field, profile_intern(writer->profile, string));
}

static void write_sample_type(struct writer *writer, const char *name, uint64_t costs) {
  write_string(writer, &writer->message, TYPE_NAME, name);
  write_string(writer, &writer->message, TYPE_UNIT, unit_of(costs));
  protobuf_bytes(&writer->out, PROFILE_SAMPLE_TYPE, &writer->message);
}

static void write_sample_types(struct writer *writer, struct measure first) {
  for (uint64_t rest = writer->profile->measured; rest; rest &= rest - 1)
    write_sample_type(writer, cost_names[__builtin_ctzll(rest)], rest & -rest);
  char *name = measure_keys(first, "");
  if (first.costs & (first.costs - 1)) {
    writer->sum = first;
    write_sample_type(writer, name, first.costs);
  }
  write_string(writer, &writer->out, PROFILE_DEFAULT_SAMPLE_TYPE, name);
  free(name);
}

static void write_comments(struct writer *writer) {
  struct profile *profile = writer->profile;
  for (uint64_t rest = estimated_costs(profile); rest; rest &= rest - 1)
    protobuf_number(&writer->out, PROFILE_COMMENT,
                    profile_format(profile, "%s is estimated from a sample.",
                                   cost_names[__builtin_ctzll(rest)]));
  write_string(writer, &writer->out, PROFILE_COMMENT,
               "Lines and callers are each exact; a line's share for one caller is estimated.");
}

/* It says that it has all names and lines, so that pprof looks for no binary. */
static uint64_t mapping_of(struct writer *writer, string_id image) {
  struct map_entry *entry = must(map_insert(&writer->mappings, (struct map_key){image, 0}));
  if (entry->number)
    return entry->number;
  entry->number = writer->mappings.count;
  protobuf_number(&writer->part, MAPPING_ID, entry->number);
  protobuf_number(&writer->part, MAPPING_FILE, image);
  for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINES; field++)
    protobuf_number(&writer->part, field, true);
  protobuf_bytes(&writer->out, PROFILE_MAPPING, &writer->part);
  return entry->number;
}

/* To pprof a line's file is its function's, so a function has a row for each of its files. */
static uint64_t function_of(struct writer *writer, const struct place_row *place) {
  const struct function_row *compiled = profile_function(writer->profile, place->function);
  string_id name = place->within ? place->within : compiled->name;
  struct map_entry *entry =
      must(map_insert(&writer->functions, (struct map_key){name, place->file}));
  if (entry->number)
    return entry->number;
  entry->number = writer->functions.count;
  protobuf_number(&writer->part, FUNCTION_ID, entry->number);
  protobuf_number(&writer->part, FUNCTION_NAME, name);
  protobuf_number(&writer->part, FUNCTION_FILE, place->file);
  if (name == compiled->name && place->file == compiled->file)
    protobuf_number(&writer->part, FUNCTION_START_LINE, compiled->line);
  protobuf_bytes(&writer->out, PROFILE_FUNCTION, &writer->part);
  return entry->number;
}

static void write_location(struct writer *writer, uint64_t id, const struct place_row *place) {
  protobuf_number(&writer->message, LOCATION_ID, id);
  protobuf_number(&writer->message, LOCATION_MAPPING,
                  mapping_of(writer, profile_function(writer->profile, place->function)->image));
  while (place) {
    uint64_t function = function_of(writer, place);
    protobuf_number(&writer->part, LINE_FUNCTION, function);
    protobuf_number(&writer->part, LINE_NUMBER, place->line);
    protobuf_bytes(&writer->message, LOCATION_LINE, &writer->part);
    place = place->inlined_at ? profile_place(writer->profile, place->inlined_at) : NULL;
  }
  protobuf_bytes(&writer->out, PROFILE_LOCATION, &writer->message);
}

static uint64_t location_of(const struct profile *profile, row_id place, row_id function) {
  return place ? place : profile_place_count(profile) + 1 + function;
}

static void write_locations(struct writer *writer) {
  const struct profile *profile = writer->profile;
  for (row_id id = 1; id <= profile_place_count(profile); id++)
    write_location(writer, id, profile_place(profile, id));
  for (row_id id = 0; id <= profile_function_count(profile); id++) {
    const struct function_row *function = profile_function(profile, id);
    write_location(
        writer, location_of(profile, 0, id),
        &(struct place_row){.function = id, .file = function->file, .line = function->line});
  }
}

static void write_label(struct writer *writer, const char *key, row_id node) {
  if (!node)
    return;
  write_string(writer, &writer->part, LABEL_KEY, key);
  protobuf_number(&writer->part, LABEL_STRING, profile_node(writer->profile, node)->name);
  protobuf_bytes(&writer->message, SAMPLE_LABEL, &writer->part);
}

static void write_sample(row_id place, row_id context, const struct costs *costs, void *state) {
  struct writer *writer = state;
  const struct profile *profile = writer->profile;
  protobuf_element(&writer->part, location_of(profile, place, 0));
  for (row_id callee = enclosing_node(profile, context, NODE_FUNCTION), caller;
       (caller = enclosing_node(profile, profile_node(profile, callee)->parent, NODE_FUNCTION));
       callee = caller)
    protobuf_element(&writer->part, location_of(profile, profile_node(profile, callee)->place,
                                                profile_node(profile, caller)->function));
  protobuf_bytes(&writer->message, SAMPLE_LOCATIONS, &writer->part);

  for (uint64_t rest = profile->measured; rest; rest &= rest - 1)
    protobuf_element(&writer->part, costs->of[__builtin_ctzll(rest)]);
  if (writer->sum.costs)
    protobuf_element(&writer->part, measure_of(writer->sum, costs));
  protobuf_bytes(&writer->message, SAMPLE_VALUES, &writer->part);

  write_label(writer, "thread", enclosing_node(profile, context, NODE_THREAD));
  write_label(writer, "region", enclosing_node(profile, context, NODE_REGION));
  protobuf_bytes(&writer->out, PROFILE_SAMPLE, &writer->message);
}

static void write_string_table(struct writer *writer) {
  for (string_id id = 0; id <= writer->profile->strings.rows.count; id++) {
    layout_printable(&writer->part, profile_string(writer->profile, id));
    protobuf_bytes(&writer->out, PROFILE_STRING_TABLE, &writer->part);
  }
}

static void print_gzipped(const struct text *text) {
  gzFile file = must(gzdopen(dup(STDOUT_FILENO), "wb"));
  size_t written = gzfwrite(text_string(text), 1, text_size(text), file);
  if (gzclose(file) != Z_OK || written != text_size(text))
    fail("cannot write the output: %m");
}

void print_pprof(struct profile *profile, struct measure measure) {
  if (isatty(STDOUT_FILENO))
    fail("pprof's format is binary; name a file for it with -o");
  struct writer writer = {.profile = profile};
  write_sample_types(&writer, measure);
  write_comments(&writer);
  write_locations(&writer);
  visit_stacks(profile, write_sample, &writer);
  write_string_table(&writer);
  if (writer.out.truncated || profile->truncated)
    fail("out of memory");
  print_gzipped(&writer.out);
  map_release(&writer.mappings);
  map_release(&writer.functions);
  text_release(&writer.out);
  text_release(&writer.message);
  text_release(&writer.part);
}
