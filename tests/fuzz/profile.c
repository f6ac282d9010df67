/* Any bytes are either refused with a reason, or give a profile that can be reported on, and that
 * is the same when it is written and read again. */
#include "cli/reader.h"
#include "cli/tree.h"
#include "report/files.h"
#include "report/findings/findings.h"

#include <assert.h>
#include <string.h>

static bool read_whole(struct profile *profile, const char *bytes, size_t size,
                       struct text *problem) {
  return read_profile(profile, (struct document){bytes, size, false}, (struct reading){0}, problem);
}

static void check_round_trip(const struct profile *profile) {
  struct profile copy = {0};
  struct text first = {0}, second = {0};
  write_profile_json(&first, profile);
  bool accepted = read_whole(&copy, text_string(&first), text_size(&first), &second);
  assert(accepted);
  write_profile_json(&second, &copy);
  assert(strcmp(text_string(&first), text_string(&second)) == 0);
  text_release(&first);
  text_release(&second);
  profile_release(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  struct profile profile = {0};
  struct text text = {0};
  if (read_whole(&profile, (const char *)bytes, size, &text)) {
    check_round_trip(&profile);
    derive_findings(&profile);
    write_summary(&text, &profile);
    write_callgrind(&text, &profile);
    write_footprint(&text, &profile);
    struct tree tree = tree_build(&profile);
    tree_release(&tree);
  }
  assert(text_size(&text));
  text_release(&text);
  profile_release(&profile);
  assert(memory_in_use() == 0);
  return 0;
}
