#include "runtime/core/analysis.h"

struct analysis patterns_analysis;
