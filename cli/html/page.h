/* The report as one HTML file: the page's own code, and then its data. Each piece of data is the
 * escaped text of a <template>, which a browser neither shows nor runs. */
#ifndef CLI_HTML_PAGE_H
#define CLI_HTML_PAGE_H

#include "cli/html/excerpt.h"
#include "cli/source.h"

/* These print to stdout. print_page comes first, and chooses as large an excerpt as there is room
 * for. The others are optional. */
void print_page(struct excerpt *excerpt);
/* `written` is when the profile was, as load_profile gives it. */
void print_sources(const struct profile *profile, const struct source_folders *folders,
                   int64_t written);
void print_comparison(const struct profile *before, const char *before_path,
                      const struct excerpt *after);

#endif
