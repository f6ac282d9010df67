#include "runtime/core/analysis.h"

struct analysis syscalls_analysis;
