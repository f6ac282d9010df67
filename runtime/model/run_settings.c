#include "runtime/model/run_settings.h"

struct settings settings;
