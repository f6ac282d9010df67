#include "runtime/core/analysis.h"

struct analysis calls_analysis;
