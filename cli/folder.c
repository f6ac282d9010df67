#include "cli/folder.h"

#include "cli/output.h"
#include "cli/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROFILE_NAME "profile.json"

const char *newest_folder(void) {
  static char newest[NAME_MAX + 1];
  DIR *here = opendir(".");
  if (!here)
    fail("cannot list the current folder: %s", strerror(errno));
  struct timespec latest = {.tv_sec = INT64_MIN};
  for (const struct dirent *entry; (entry = readdir(here));) {
    char *path = format_string("%s/" PROFILE_NAME, entry->d_name);
    struct stat status;
    if (strcmp(entry->d_name, "..") != 0 && stat(path, &status) == 0 &&
        (status.st_mtim.tv_sec != latest.tv_sec ? status.st_mtim.tv_sec > latest.tv_sec
                                                : status.st_mtim.tv_nsec > latest.tv_nsec)) {
      latest = status.st_mtim;
      snprintf(newest, sizeof newest, "%s", entry->d_name);
    }
    free(path);
  }
  closedir(here);
  if (!*newest)
    fail("no folder here holds a " PROFILE_NAME "; name one, or run an instrumented program first");
  complain("reading %s", newest);
  return newest;
}

static const char *read_descriptor(int file, struct text *contents, int64_t *modified) {
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0)
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "Not a regular file";
  *modified = status.st_mtim.tv_sec;
  char block[1 << 16];
  ssize_t size;
  while ((size = read(file, block, sizeof block)) > 0 && !contents->truncated)
    text_append(contents, block, (size_t)size);
  if (size < 0)
    return strerror(errno);
  return contents->truncated ? strerror(ENOMEM) : NULL;
}

const char *read_file(const char *path, struct text *contents, int64_t *modified) {
  int file = open(path, O_RDONLY | O_NONBLOCK); /* a FIFO must not hold us up */
  const char *problem = read_descriptor(file, contents, modified);
  if (file >= 0)
    close(file);
  return problem;
}

int64_t load_profile(struct profile *profile, const char *path) {
  if (!path)
    path = newest_folder();
  struct stat status;
  bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
  char *file = format_string("%s%s", path, is_folder ? "/" PROFILE_NAME : "");
  struct text contents = {0}, problem = {0};
  int64_t modified = 0;
  const char *unreadable = read_file(file, &contents, &modified);
  if (unreadable)
    fail("cannot read %s: %s", file, unreadable);
  if (!read_profile(profile, text_string(&contents), text_size(&contents), &problem))
    fail("%s %s", file, text_string(&problem));
  text_release(&contents);
  free(file);
  return modified;
}
