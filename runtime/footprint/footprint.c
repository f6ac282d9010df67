#include "runtime/core/analysis.h"

struct analysis footprint_analysis;
