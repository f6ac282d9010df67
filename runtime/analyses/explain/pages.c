#include "runtime/analyses/explain/pages.h"

#include "runtime/analyses/explain/state.h"

enum { WARMING = 1 << 13, MEASURED = 1 << 14, HEAVIEST = 32, MEASUREMENTS_FOR_EACH_WEIGHT = 16 };

/* Above the number of any page. */
#define GENERATION (UINT64_C(1) << 44)

bool pages_start(struct pages *pages) {
  *pages = (struct pages){.phase = PAGES_MEASURING, .left = MEASURED, .weight = 1};
  return tlb_start(&pages->tlb, &settings.tlb);
}

static void begin_next_phase(struct pages *pages) {
  if (pages->phase == PAGES_MEASURING) {
    uint64_t for_length =
        min_u64(++pages->measurements / MEASUREMENTS_FOR_EACH_WEIGHT, HEAVIEST / 4);
    uint64_t wanted =
        min_u64(1 + max_u64(pages->misses * HEAVIEST / MEASURED, for_length), 2 * pages->weight);
    pages->weight = min_u64(wanted, min_u64(pace_period(), HEAVIEST));
    pages->phase = pages->weight > 1 ? PAGES_SKIPPING : PAGES_MEASURING;
    pages->left = pages->weight > 1 ? (pages->weight - 1) * MEASURED - WARMING : MEASURED;
  } else {
    pages->phase = pages->phase == PAGES_SKIPPING ? PAGES_WARMING : PAGES_MEASURING;
    pages->left = pages->phase == PAGES_WARMING ? WARMING : MEASURED;
  }
  pages->misses = 0;
}

__attribute__((noinline)) static void look_up(struct pages *pages, const struct request *request,
                                              uint64_t weight) {
  if (request_kind(request) == REQUEST_FETCH)
    return;
  unsigned shift = pages->tlb.page_shift;
  uint64_t last = request_last_byte(request);
  for (uint64_t page = request->address >> shift; page <= last >> shift; page++) {
    unsigned levels = tlb_access(&pages->tlb, page << shift, 1);
    const struct frame_site *site = levels ? request->charged->site : NULL;
    if (site)
      tlb_counts_add(&explain_site(site)->tlb_misses, levels, weight);
    pages->misses += levels != 0;
    pages->generation += levels || pace_period() == 1 ? GENERATION : 0;
    pages->held[page % COUNT_OF(pages->held)] = pages->generation + page;
  }
}

/* Between two misses, only a page's first use moves it up. That blurs the order a little, and
 * spares nearly every search. */
static void look_up_all(struct pages *pages, const struct request *request,
                        const struct request *end, uint64_t weight) {
  const unsigned shift = pages->tlb.page_shift;
  for (uint64_t generation = pages->generation; request != end; request++) {
    uint64_t page = request->address >> shift;
    if (likely(pages->held[page % COUNT_OF(pages->held)] == generation + page &&
               request_is_simple(request)))
      continue;
    look_up(pages, request, weight);
    generation = pages->generation;
  }
}

void pages_take(struct pages *pages, const struct request *requests, size_t count, bool counted) {
  for (size_t now = 0; count; requests += now, count -= now) {
    now = min_u64(count, pages->left);
    if (pages->phase != PAGES_SKIPPING)
      look_up_all(pages, requests, requests + now,
                  counted && pages->phase == PAGES_MEASURING ? pages->weight : 0);
    pages->left -= now;
    if (!pages->left)
      begin_next_phase(pages);
  }
}
