/* footprint.out, in the layout of Pin's footprint tool: each thread's table, then their sum. */
#include "report/files.h"

#include <inttypes.h>

static const char *const labels[] = {"error", "load",      "store",      "load+store",
                                     "code",  "load+code", "store+code", "load+store+code"};

enum { CLASSES = COUNT_OF(labels) };

static void write_classes(struct text *out, const uint64_t chunks[CLASSES]) {
  for (int index = 0; index < CLASSES; index++)
    text_format(out, "%30s  %12" PRIu64 "\n", labels[index], chunks[index]);
}

void write_footprint(struct text *out, const struct profile *profile) {
  row_id count = profile_footprint_count(profile);
  uint64_t sum[CLASSES] = {0};
  text_format(out, "# Chunk size %" PRIu64 " bytes\n",
              profile_footprint(profile, count)->chunk_size);
  for (row_id id = 1; id <= count; id++) {
    const struct footprint_row *row = profile_footprint(profile, id);
    if (row->thread == ALL_THREADS)
      continue;
    const uint64_t chunks[CLASSES] = {
        0,         row->load,      row->store,      row->load_store,
        row->code, row->load_code, row->store_code, row->load_store_code};
    text_format(out, "# FINI TID %" PRId64 "\n", row->thread);
    write_classes(out, chunks);
    for (int index = 0; index < CLASSES; index++)
      sum[index] += chunks[index];
  }
  text_add(out, "# FINI GLOBAL SUMMARY\n");
  write_classes(out, sum);
  text_add(out, "# EOF\n");
}
