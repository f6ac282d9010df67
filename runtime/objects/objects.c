#include "runtime/core/analysis.h"

struct analysis objects_analysis;
