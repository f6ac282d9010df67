#include "runtime/core/analysis.h"

struct analysis allocs_analysis;
