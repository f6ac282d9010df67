/* What the machine has. `root` is put before every path that is read, and is empty but in tests. */
#ifndef RUNTIME_SETTINGS_HOST_H
#define RUNTIME_SETTINGS_HOST_H

#include "runtime/settings/cpuid.h"

cpuid_function host_cpuid;

/* Like cpuid_decode, from the kernel's description of the first processor. */
void sysfs_decode(const char *root, struct geometry found[LEVEL_COUNT]);

/* Each level from CPUID, else from sysfs, else its default; not yet repaired. With only two levels,
 * the second is LL and L2 is off. */
void host_caches(cpuid_function *ask, const char *root, struct geometry caches[LEVEL_COUNT]);

/* The lesser of ulimit -v and ulimit -d. */
uint64_t host_resource_limit(void);

/* The least of the machine's memory, the process's resource limits and those of its cgroups. */
uint64_t host_memory(const char *root);

#endif
