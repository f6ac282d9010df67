#include "runtime/core/analysis.h"

struct analysis sharing_analysis;
