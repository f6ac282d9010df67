#include "report/findings/phrases.h"

#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>
#include <string.h>

enum { DESCRIBED_OBJECTS = 2 };

void draft_add_object(struct draft *draft, row_id object) {
  for (size_t index = 0; index < draft->object_count; index++)
    if (draft->objects[index] == object)
      return;
  if (object && draft->object_count < MOST_OBJECTS)
    draft->objects[draft->object_count++] = object;
}

static string_id name_of(const struct draft *draft, size_t index) {
  return profile_object(draft->profile, draft->objects[index])->name;
}

void say_object_names(struct text *out, const struct draft *draft) {
  for (size_t index = 0; index < draft->object_count; index++) {
    size_t first = 0;
    while (name_of(draft, first) != name_of(draft, index))
      first++;
    if (first == index)
      text_format(out, "%s%s", index ? ", " : "",
                  profile_string(draft->profile, name_of(draft, index)));
  }
}

static void say_line(struct text *out, const struct draft *draft, string_id file, uint64_t line) {
  if (file == profile_place(draft->profile, draft->place)->file)
    text_format(out, "line %" PRIu64, line);
  else
    text_format(out, "%s:%" PRIu64, base_name(profile_string(draft->profile, file)), line);
}

static void say_object(struct text *out, const struct draft *draft, row_id id) {
  const struct profile *profile = draft->profile;
  const struct object_row *object = profile_object(profile, id);
  const struct site_object_row *site_object = &draft->root->site_object;
  text_add(out, profile_string(profile, object->name));
  if (id == site_object->object && site_object->variable && site_object->variable != object->name &&
      site_object->place == draft->place)
    text_format(out, " (here %s)", profile_string(profile, site_object->variable));
  bool is_heap = strcmp(profile_string(profile, object->kind), "heap") == 0;
  if (is_heap && object->blocks > 1)
    text_format(out, ", %s blocks of up to %s", figure_count(object->blocks).text,
                figure_bytes(object->size).text);
  else if (object->size)
    text_format(out, ", %s", figure_bytes(object->size).text);
  if (object->line) {
    text_add(out, is_heap ? ", allocated at " : ", declared at ");
    say_line(out, draft, object->file, object->line);
  }
}

void say_objects(struct text *out, const struct draft *draft) {
  for (size_t index = 0; index < draft->object_count && index < DESCRIBED_OBJECTS; index++) {
    text_add(out, index ? "; " : "");
    say_object(out, draft, draft->objects[index]);
  }
  if (draft->object_count > DESCRIBED_OBJECTS)
    text_format(out, "; and %zu more", draft->object_count - DESCRIBED_OBJECTS);
}

void say_loop(struct text *out, const struct draft *draft, row_id loop) {
  const struct loop_row *row = profile_loop(draft->profile, loop);
  if (!row->line) {
    text_format(out, "loop %" PRIu64 " of %s", row->column,
                place_function(draft->profile, row->place));
    return;
  }
  text_add(out, "the loop at ");
  say_line(out, draft, row->file, row->line);
}

void say_loop_pair(struct text *out, const struct draft *draft, row_id outer, row_id inner) {
  const struct loop_row *a = profile_loop(draft->profile, outer);
  const struct loop_row *b = profile_loop(draft->profile, inner);
  string_id file = profile_place(draft->profile, draft->place)->file;
  if (a->line && b->line && a->file == file && b->file == file) {
    if (a->line == b->line)
      text_format(out, "the loops at line %" PRIu64 ", columns %" PRIu64 " and %" PRIu64, a->line,
                  a->column, b->column);
    else
      text_format(out, "the loops at lines %" PRIu64 " and %" PRIu64, a->line, b->line);
    return;
  }
  say_loop(out, draft, outer);
  text_add(out, " and ");
  say_loop(out, draft, inner);
}

void say_bytes_used(struct text *out, const struct draft *draft, int depth) {
  const struct level_evidence *level = &draft->root->levels[depth];
  uint64_t line = draft->inquiry->levels[depth].cache.line;
  text_format(out, "%s B of each %s line",
              figure_ratio(level->bytes_used, level->bytes_fetched / line, 0).text,
              figure_bytes(line).text);
}

static const struct verdict_row *verdict_of(const struct profile *profile, row_id loop) {
  return profile_verdict(profile, loop_verdict(profile, loop));
}

/* The loop with the gravest verdict among `outer` and those between it and `inner`. */
static row_id gravest_loop(const struct profile *profile, row_id outer, row_id inner) {
  for (row_id id = 1; id <= profile_node_count(profile); id++) {
    const struct node_row *node = profile_node(profile, id);
    row_id gravest = outer;
    for (bool is_below = node->loop == inner; is_below && node->parent;) {
      node = profile_node(profile, node->parent);
      if (node->loop == outer)
        return gravest;
      if (verdict_of(profile, node->loop)->verdict > verdict_of(profile, gravest)->verdict)
        gravest = node->loop;
    }
  }
  return outer;
}

static string_id carried_variable(const struct profile *profile, row_id loop) {
  struct dep_row commonest = {0};
  for (row_id id = 1; id <= profile_dep_count(profile); id++) {
    const struct dep_row *dep = profile_dep(profile, id);
    if (dep->carrier == loop && dep->variable && dep->count > commonest.count)
      commonest = *dep;
  }
  return commonest.variable;
}

void say_dependences(struct text *out, const struct draft *draft, row_id outer, row_id inner) {
  const struct profile *profile = draft->profile;
  if (!profile_ran(profile, "deps")) {
    text_add(out, "; the deps analysis can tell whether a dependence forbids it");
    return;
  }
  row_id loop = gravest_loop(profile, outer, inner);
  switch (verdict_of(profile, loop)->verdict) {
  case VERDICT_PARALLEL:
    text_add(out, "; no dependence in this run forbids it");
    break;
  case VERDICT_WITH_CLAUSES:
    text_add(out, "; no dependence in this run forbids it, but for reductions and temporaries");
    break;
  case VERDICT_SERIAL: {
    string_id variable = carried_variable(profile, loop);
    if (variable)
      text_format(out, "; a dependence on %s that ", profile_string(profile, variable));
    else
      text_add(out, "; a dependence that ");
    say_loop(out, draft, loop);
    text_add(out, " carries may forbid it");
    if (!variable)
      text_format(out, ": %s", profile_string(profile, verdict_of(profile, loop)->reason));
    break;
  }
  default:
    text_add(out, "; `memprof report loops` says why a dependence cannot be ruled out");
  }
}
