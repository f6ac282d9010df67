#include "runtime/core/analysis.h"

struct analysis tlb_analysis;
