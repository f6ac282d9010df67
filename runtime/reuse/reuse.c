#include "runtime/core/analysis.h"

struct analysis reuse_analysis;
