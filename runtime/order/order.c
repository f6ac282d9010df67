#include "runtime/core/analysis.h"

struct analysis order_analysis;
