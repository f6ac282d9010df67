/* What `order` and `trace` share: a file for each thread, and short numbers for sites. */
#ifndef RUNTIME_LISTING_LISTING_H
#define RUNTIME_LISTING_LISTING_H

#include "runtime/model/context.h"

/* Lines on their way to the file STEM.THREAD, or to STEM.THREAD.PART after the first part. */
struct listing {
  const char *stem;
  uint32_t thread, part;
  bool has_failed; /* later lines would leave a gap, so they are dropped too */
  struct text lines;
};

/* Writes the lines out, if there are enough to be worth it. False without memory. */
bool listing_spill(struct listing *listing);
void listing_flush(struct listing *listing);
/* Drops any lines, and starts on another thread's file. */
void listing_open(struct listing *listing, const char *stem, uint32_t thread);

/* From 1, in order of first execution in any thread; 0 without memory. It takes a lock. */
uint32_t listing_site_number(const struct frame_site *site);

/* The same, remembered in a zeroed word that the caller keeps for the site. */
static inline uint32_t listing_site(const struct frame_site *site, uint32_t *known) {
  if (!*known)
    *known = listing_site_number(site);
  return *known;
}

/* Writes STEM.sites, from which a number leads to its source position. */
void listing_write_sites(const char *stem);

#endif
