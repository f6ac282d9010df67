/* The settings of this process. */
#ifndef RUNTIME_MODEL_RUN_SETTINGS_H
#define RUNTIME_MODEL_RUN_SETTINGS_H

#include "settings/settings.h"

/* Nothing changes them after start-up. */
extern struct settings settings;

#endif
