#include "runtime/core/analysis.h"

struct analysis trace_analysis;
