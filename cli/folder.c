#include "cli/folder.h"

#include "cli/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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

/* Returns what went wrong, or NULL and a document that is for unmap. */
static const char *map_descriptor(int file, struct document *document, struct stat *status) {
  if (file < 0 || fstat(file, status) != 0)
    return strerror(errno);
  if (!S_ISREG(status->st_mode))
    return "Not a regular file";
  size_t size = (size_t)status->st_size;
  const char *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
  *document = (struct document){bytes, size, size > 0};
  return bytes == MAP_FAILED ? strerror(errno) : NULL;
}

static const char *map_file(const char *path, struct document *document, int64_t *modified) {
  int file = open(path, O_RDONLY | O_NONBLOCK); /* a FIFO must not hold us up */
  struct stat status = {0};
  const char *problem = map_descriptor(file, document, &status);
  if (file >= 0)
    close(file);
  if (!problem)
    protect_input(path, &status);
  *modified = status.st_mtim.tv_sec;
  return problem;
}

static void unmap(struct document document) {
  if (document.is_mapped)
    munmap((void *)document.bytes, document.size);
}

const char *read_file(const char *path, struct text *contents, int64_t *modified) {
  struct document document = {0};
  const char *problem = map_file(path, &document, modified);
  if (problem)
    return problem;
  text_append(contents, document.bytes, document.size);
  unmap(document);
  return contents->truncated ? strerror(ENOMEM) : NULL;
}

int64_t load_profile_part(struct profile *profile, const char *path, struct reading reading) {
  if (!path)
    path = newest_folder();
  struct stat status;
  bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
  char *file = format_string("%s%s", path, is_folder ? "/" PROFILE_NAME : "");
  struct document document = {0};
  struct text problem = {0};
  int64_t modified;
  const char *unreadable = map_file(file, &document, &modified);
  if (unreadable)
    fail("cannot read %s: %s", file, unreadable);
  if (!read_profile(profile, document, reading, &problem))
    fail("%s %s", file, text_string(&problem));
  unmap(document);
  free(file);
  return modified;
}

int64_t load_profile(struct profile *profile, const char *path) {
  return load_profile_part(profile, path, (struct reading){0});
}
