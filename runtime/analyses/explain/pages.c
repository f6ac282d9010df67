#include "runtime/analyses/explain/pages.h"

#include "runtime/analyses/explain/state.h"

enum { WARMING = 1 << 13, MEASURED = 1 << 14, HEAVIEST = 32 };

bool pages_start(struct pages *pages) {
  *pages = (struct pages){.phase = PAGES_MEASURING, .left = MEASURED, .weight = 1};
  return tlb_start(&pages->tlb, &settings.tlb);
}

static void begin_next_phase(struct pages *pages) {
  if (pages->phase == PAGES_MEASURING) {
    uint64_t wanted = min_u64(1 + pages->misses * HEAVIEST / MEASURED, 2 * pages->weight);
    pages->weight = min_u64(wanted, min_u64(pace_period(), HEAVIEST));
    pages->phase = pages->weight > 1 ? PAGES_SKIPPING : PAGES_MEASURING;
    pages->left = pages->weight > 1 ? (pages->weight - 1) * MEASURED - WARMING : MEASURED;
  } else {
    pages->phase = pages->phase == PAGES_SKIPPING ? PAGES_WARMING : PAGES_MEASURING;
    pages->left = pages->phase == PAGES_WARMING ? WARMING : MEASURED;
  }
  pages->misses = 0;
}

static void count_miss(struct pages *pages, const struct request *request, unsigned levels,
                       uint64_t weight) {
  const struct frame_site *site = request->charged->site;
  pages->misses++;
  if (site)
    tlb_counts_add(&explain_site(site)->tlb_misses, levels, weight);
}

static void look_up(struct pages *pages, const struct request *request, const struct request *end,
                    uint64_t weight) {
  const struct tlb tlb = pages->tlb;
  for (; request != end; request++) {
    if (request_kind(request) == REQUEST_FETCH)
      continue;
    uint64_t last =
        request->address + (request_count(request) - 1) * USUAL_LINE + request_size(request) - 1;
    for (uint64_t page = request->address >> tlb.page_shift; page <= last >> tlb.page_shift;
         page++) {
      unsigned levels = tlb_access(&tlb, page << tlb.page_shift, 1);
      if (levels)
        count_miss(pages, request, levels, weight);
    }
  }
}

void pages_take(struct pages *pages, const struct request *requests, size_t count, bool counted) {
  for (size_t now = 0; count; requests += now, count -= now) {
    now = min_u64(count, pages->left);
    if (pages->phase != PAGES_SKIPPING)
      look_up(pages, requests, requests + now,
              counted && pages->phase == PAGES_MEASURING ? pages->weight : 0);
    pages->left -= now;
    if (!pages->left)
      begin_next_phase(pages);
  }
}
