#include "cli/source.h"

#include "cli/folder.h"
#include "cli/output.h"
#include "profile/queries.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void add_source_folder(struct source_folders *folders, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
    fail("--source-dir is \"%s\", which is not a folder", path);
  *(const char **)must(vector_extend(&folders->paths, sizeof path, 1)) = path;
}

static bool try_path(const char *path, struct source *source) {
  *source = (struct source){0};
  if (!read_file(path, &source->contents, &source->modified))
    return true;
  text_release(&source->contents);
  return false;
}

bool read_source(const char *path, const struct source_folders *folders, struct source *source) {
  const char *const *paths = folders->paths.items;
  for (const char *tail = path; tail && *tail; tail = strchr(tail + 1, '/')) {
    for (size_t index = 0; index < folders->paths.count; index++) {
      char *candidate = format_string("%s/%s", paths[index], tail);
      bool found = try_path(candidate, source);
      free(candidate);
      if (found)
        return true;
    }
  }
  return try_path(path, source);
}

void leave_system_headers(struct profile *profile) {
  for (row_id id = 1; id <= profile_place_count(profile); id++) {
    if (!profile_place(profile, id)->inlined_at)
      continue;
    const struct place_row *own = profile_place(profile, own_place(profile, id, false));
    *profile_place(profile, id) = *own;
  }
}
