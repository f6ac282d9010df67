#include "runtime/core/analysis.h"

struct analysis workingset_analysis;
