#include "runtime/core/analysis.h"

struct analysis cache_analysis;
