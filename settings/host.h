/* What the machine has. `root` is put before every path that is read, and is empty but in tests. */
#ifndef SETTINGS_HOST_H
#define SETTINGS_HOST_H

#include "arch/x86_64/cpuid.h"
#include "settings/geometry.h"

/* Like cpu_describe_caches, from the kernel's description of the first processor. */
void sysfs_decode(const char *root, struct cpu_cache found[CPU_CACHE_COUNT]);

/* Each level as the processor has it, else from sysfs, else its default; not yet repaired. With
 * only two levels, the second is LL and L2 is off. */
void host_caches(const struct cpu_cache by_processor[CPU_CACHE_COUNT], const char *root,
                 struct geometry caches[LEVEL_COUNT]);

/* The lesser of ulimit -v and ulimit -d. */
uint64_t host_resource_limit(void);

/* The least of the machine's memory, the process's resource limits and those of its cgroups. */
uint64_t host_memory(const char *root);

#endif
