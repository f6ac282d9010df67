#include "report/findings/findings.h"

void derive_findings(struct profile *profile) { (void)profile; }
