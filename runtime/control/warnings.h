/* Explains, at the end of a run, why an alarm or a function's name did not do what was meant. */
#ifndef RUNTIME_CONTROL_WARNINGS_H
#define RUNTIME_CONTROL_WARNINGS_H

#include "profile/profile.h"
#include "runtime/control/plan.h"

/* Adds notes to the profile, and prints them if no summary will. */
void warn_about_control(const struct plan *plan, struct profile *profile);

#endif
