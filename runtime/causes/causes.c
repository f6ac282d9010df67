#include "runtime/core/analysis.h"

struct analysis causes_analysis;
