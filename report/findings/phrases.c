#include "report/findings/phrases.h"

#include "report/figures.h"
#include "report/layout.h"
#include "support/paths.h"

#include <inttypes.h>
#include <string.h>

enum { DESCRIBED_OBJECTS = 2 };

struct figure sampled(const struct draft *draft, struct figure figure) {
  return profile_estimates(draft->profile, "causes") ? figure_estimate(figure) : figure;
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

void say_loop(struct text *out, const struct draft *draft, const struct named_loop *loop) {
  const struct loop_row *row = profile_loop(draft->profile, loop->row);
  if (loop->row && !row->line) {
    text_format(out, "loop %" PRIu64 " of %s", row->column,
                place_function(draft->profile, row->place));
    return;
  }
  const struct place_row *place = profile_place(draft->profile, loop->place);
  text_add(out, "the loop at ");
  say_line(out, draft, place->file, place->line);
}

void say_separator(struct text *out, int index, int count) {
  text_add(out, !index ? "" : index == count - 1 ? " and " : ", ");
}

void say_loops(struct text *out, const struct draft *draft, const struct named_loop *loops,
               int count) {
  string_id file = profile_place(draft->profile, draft->place)->file;
  bool are_here = count > 1, share_lines = false;
  for (int index = 0; index < count; index++) {
    const struct place_row *place = profile_place(draft->profile, loops[index].place);
    are_here &= place->line && place->file == file;
    share_lines |=
        index && place->line == profile_place(draft->profile, loops[index - 1].place)->line;
  }
  text_add(out, are_here ? "the loops at lines " : "");
  for (int index = 0; index < count; index++) {
    const struct place_row *place = profile_place(draft->profile, loops[index].place);
    say_separator(out, index, count);
    if (!are_here)
      say_loop(out, draft, &loops[index]);
    else if (share_lines)
      text_format(out, "%" PRIu64 ":%" PRIu64, place->line, place->column);
    else
      text_format(out, "%" PRIu64, place->line);
  }
}

void say_bytes_used(struct text *out, const struct draft *draft, int depth) {
  const struct level_evidence *level = &draft->root->levels[depth];
  uint64_t line = draft->inquiry->levels[depth].cache.line;
  text_format(out, "%s B of each %s line",
              sampled(draft, figure_ratio(level->bytes_used, level->bytes_fetched / line, 0)).text,
              figure_bytes(line).text);
}
