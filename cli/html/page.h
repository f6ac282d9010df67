/* The report as one HTML file: the page's own code, and then its data. Each piece of data is the
 * escaped text of a <template>, which a browser neither shows nor runs. */
#ifndef CLI_HTML_PAGE_H
#define CLI_HTML_PAGE_H

#include "cli/source.h"
#include "profile/profile.h"

/* These print to stdout. print_page comes first, and the others are optional. */
void print_page(const struct profile *profile);
/* `written` is when the profile was, as load_profile gives it. */
void print_sources(const struct profile *profile, const struct source_folders *folders,
                   int64_t written);
void print_comparison(const struct profile *before, const char *before_path,
                      const struct profile *after);

#endif
