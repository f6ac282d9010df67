#include "runtime/events/analysis.h"

struct analysis_set analysis_set;
