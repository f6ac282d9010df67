#include "settings/host.h"

#include "arch/x86_64/system_call.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/* Reads small files. */
struct reader {
  struct text path;
  char contents[4096];
};

/* Lasts until the next call; empty if the file cannot be read. */
__attribute__((format(printf, 2, 3))) static struct slice read_file(struct reader *reader,
                                                                    const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_clear(&reader->path);
  text_vformat(&reader->path, format, arguments);
  va_end(arguments);

  long size = 0;
  long file = system_call(SYS_openat, AT_FDCWD, text_string(&reader->path), O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    size = system_call(SYS_read, file, reader->contents, sizeof reader->contents);
    system_call(SYS_close, file);
  }
  return slice_between(reader->contents, reader->contents + (size > 0 ? size : 0));
}

static uint64_t number_or(struct slice text, uint64_t otherwise) {
  uint64_t number;
  return slice_to_size(text, &number) ? number : otherwise;
}

void sysfs_decode(const char *root, struct cpu_cache found[CPU_CACHE_COUNT]) {
  struct reader reader = {0};
#define ATTRIBUTE(name)                                                                            \
  read_file(&reader, "%s/sys/devices/system/cpu/cpu0/cache/index%u/" name, root, index)
  for (unsigned index = 0;; index++) {
    uint64_t depth = number_or(ATTRIBUTE("level"), 0);
    if (depth == 0)
      break;
    struct cpu_cache shape = {.origin = "sysfs"};
    shape.size = number_or(ATTRIBUTE("size"), 0);
    shape.ways = (uint32_t)number_or(ATTRIBUTE("ways_of_associativity"), 0);
    shape.line = (uint32_t)number_or(ATTRIBUTE("coherency_line_size"), 0);
    struct slice type = ATTRIBUTE("type");
    record_cache(found, depth, !slice_is(type, "Data"), !slice_is(type, "Instruction"), shape);
  }
#undef ATTRIBUTE
  text_release(&reader.path);
}

static bool has_outer_level(const struct geometry caches[LEVEL_COUNT]) {
  return caches[LEVEL_L2].size || caches[LEVEL_LL].size;
}

/* The outer levels come from one source, or L2 might be simulated twice. */
static void fill_gaps(struct geometry caches[LEVEL_COUNT],
                      const struct geometry more[LEVEL_COUNT]) {
  bool has_outer = has_outer_level(caches);
  for (int level = 0; level < LEVEL_COUNT; level++)
    if (level <= LEVEL_D1 ? !caches[level].size : !has_outer)
      caches[level] = more[level];
}

static void to_geometries(const struct cpu_cache described[CPU_CACHE_COUNT],
                          struct geometry caches[LEVEL_COUNT]) {
  static const enum cpu_cache_id ids[LEVEL_COUNT] = {CPU_CODE_L1, CPU_DATA_L1, CPU_L2, CPU_L3};
  for (int level = 0; level < LEVEL_COUNT; level++) {
    struct cpu_cache cache = described[ids[level]];
    caches[level] =
        (struct geometry){cache.size, cache.ways, cache.line, POLICY_LRU, true, cache.origin};
  }
}

void host_caches(const struct cpu_cache by_processor[CPU_CACHE_COUNT], const char *root,
                 struct geometry caches[LEVEL_COUNT]) {
  struct cpu_cache by_kernel[CPU_CACHE_COUNT] = {{0}};
  struct geometry more[LEVEL_COUNT];
  to_geometries(by_processor, caches);
  if (!caches[LEVEL_I1].size || !caches[LEVEL_D1].size || !has_outer_level(caches))
    sysfs_decode(root, by_kernel);
  to_geometries(by_kernel, more);
  fill_gaps(caches, more);
  for (int level = 0; level < LEVEL_COUNT; level++)
    more[level] = geometry_default(level);
  fill_gaps(caches, more);

  if (!caches[LEVEL_LL].size) {
    caches[LEVEL_LL] = caches[LEVEL_L2];
    caches[LEVEL_L2].size = 0;
  }
  if (!caches[LEVEL_L2].size)
    caches[LEVEL_L2] = (struct geometry){.origin = caches[LEVEL_LL].origin};
}

/* A group is bound by its ancestors too. In a container only the top of the path may exist. */
static uint64_t group_limit(const char *root, const char *mount, struct slice group,
                            const char *file) {
  struct reader reader = {0};
  uint64_t limit = UINT64_MAX;
  for (; group.end; group.end = memrchr(group.begin, '/', slice_size(group))) {
    struct slice text = read_file(&reader, "%s/sys/fs/cgroup%s%.*s/%s", root, mount,
                                  (int)slice_size(group), group.begin, file);
    limit = min_u64(limit, number_or(text, UINT64_MAX));
  }
  text_release(&reader.path);
  return limit;
}

static uint64_t cgroup_limit(const char *root) {
  struct reader reader = {0};
  uint64_t limit = UINT64_MAX;
  struct slice lines = read_file(&reader, "%s/proc/self/cgroup", root);
  for (struct slice line, number; slice_split(&lines, '\n', &line);)
    if (slice_take(&line, "0::"))
      limit = min_u64(limit, group_limit(root, "", line, "memory.max"));
    else if (slice_split(&line, ':', &number) && slice_take(&line, "memory:"))
      limit = min_u64(limit, group_limit(root, "/memory", line, "memory.limit_in_bytes"));
  text_release(&reader.path);
  return limit;
}

uint64_t host_resource_limit(void) {
  struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
  system_call(SYS_getrlimit, RLIMIT_AS, &space);
  system_call(SYS_getrlimit, RLIMIT_DATA, &data);
  return min_u64(space.rlim_cur, data.rlim_cur);
}

uint64_t host_memory(const char *root) {
  uint64_t most = min_u64(cgroup_limit(root), host_resource_limit());
  struct sysinfo machine;
  if (system_call(SYS_sysinfo, &machine) == 0)
    most = min_u64(most, (uint64_t)machine.totalram * machine.mem_unit);
  return most;
}
