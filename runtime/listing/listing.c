#include "runtime/listing/listing.h"

#include "runtime/events/analysis.h"
#include "runtime/output/output.h"
#include "support/lock.h"

#include <stdio.h>

enum { SPILL_SIZE = 256 << 10, LONGEST_NAME = 64 };

static struct {
  struct lock lock;
  struct map numbers;  /* by use->site_number */
  struct vector sites; /* the first of each site, by number */
} listed;

void listing_flush(struct listing *listing) {
  if (!text_size(&listing->lines))
    return;
  char name[LONGEST_NAME];
  snprintf(name, sizeof name, "%s.%u%s%.0u", listing->stem, listing->thread,
           listing->part ? "." : "", listing->part);
  if (!listing->has_failed && !listing->lines.truncated &&
      !output_append(name, text_string(&listing->lines), text_size(&listing->lines))) {
    listing->has_failed = true;
    note_loss("files of trace or order end early, because they could not be written", 1);
  }
  listing->has_failed |= listing->lines.truncated;
  text_clear(&listing->lines);
}

bool listing_spill(struct listing *listing) {
  if (listing->lines.truncated)
    return false;
  if (text_size(&listing->lines) >= SPILL_SIZE)
    listing_flush(listing);
  return true;
}

void listing_open(struct listing *listing, const char *stem, uint32_t thread) {
  text_release(&listing->lines);
  *listing = (struct listing){.stem = stem, .thread = thread};
}

uint32_t listing_site_number(const struct frame_site *site) {
  lock_acquire(&listed.lock);
  struct map_entry *entry = map_insert(&listed.numbers, (struct map_key){site->site_number, 0});
  const struct frame_site **first =
      entry && !entry->number ? vector_extend(&listed.sites, sizeof(const struct frame_site *), 1)
                              : NULL;
  if (first) {
    *first = site;
    entry->number = listed.sites.count;
  }
  uint32_t number = entry ? entry->number : 0;
  lock_release(&listed.lock);
  return number;
}

/* Escapes whatever would end the field or the line. */
static void add_field(struct text *text, const char *string) {
  text_add(text, "\t");
  for (; *string; string++)
    if (*string == '\\' || (unsigned char)*string < ' ')
      text_format(text, "\\x%02x", *string);
    else
      text_append(text, string, 1);
}

static void add_site(struct text *text, size_t number, const struct frame_site *site) {
  const struct function *function = site->frame->function;
  const struct mprof_place *place = &function->places[site->info->place];
  text_format(text, "%zx\t%c", number, site->info->kind == MPROF_SITE_STORE ? 'W' : 'R');
  add_field(text, function_string(function, place->file));
  text_format(text, "\t%u\t%u", place->line, place->column);
  add_field(text, function->name);
  add_field(text, function_string(function, site->info->variable));
  text_add(text, "\n");
}

void listing_write_sites(const char *stem) {
  struct text text = {0};
  text_add(&text, "site\taccess\tfile\tline\tcolumn\tfunction\tvariable\n");
  const struct frame_site **sites = listed.sites.items;
  for (size_t index = 0; index < listed.sites.count; index++)
    add_site(&text, index + 1, sites[index]);
  char name[LONGEST_NAME];
  snprintf(name, sizeof name, "%s.sites", stem);
  if (text.truncated || !output_replace(name, text_string(&text), text_size(&text)))
    note_loss("the table of sites for trace or order could not be written", 0);
  text_release(&text);
}
