#include "runtime/model/teams.h"

_Atomic uint32_t teams_started;
