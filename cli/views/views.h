/* The tables of `memprof report`. A view turns a profile into rows, and says how to show them. Any
 * table of the profile that has no view of its own gets a plain one. */
#ifndef CLI_VIEWS_VIEWS_H
#define CLI_VIEWS_VIEWS_H

#include "cli/print.h"
#include "cli/reader.h"
#include "cli/select.h"

/* As an order or as a column's key, these stand for the events that suit the profile. */
#define OWN_EVENTS "(events)"
#define INCLUSIVE_EVENTS "(inclusive events)"

struct view {
  const char *name, *help;
  const char *analysis;                           /* the one that fills it, or NULL */
  json_t *(*rows)(const struct profile *profile); /* NULL for those of `table` */
  row_maker *make;                                /* in place of `rows`, if they may be very many */
  enum table_id table;
  table_set tables;         /* that `rows` or `make` reads, besides `lines`; 0 if it may be any */
  const char *order;        /* as in struct selection */
  bool is_tree, is_of_data; /* data runs no instructions */
  const struct shown *columns;                                      /* NULL for every key */
  void (*print)(const struct profile *profile, const json_t *rows); /* instead of columns */
  const char *remark;                                               /* below the text */
  const char *remark_is_of; /* an analysis without which that is left out, or NULL */
};

/* Each list ends with a null name, and the list of lists with NULL. */
extern const struct view run_views[], code_views[], loop_views[], data_views[], locality_views[],
    reuse_views[];
extern const struct view *const view_lists[];

/* False if there is no such view or table. */
bool find_view(const char *name, struct view *view);
/* Whether all its figures come from explain's sample. */
bool view_is_estimated(const struct view *view, const struct profile *profile);
/* What need not be loaded for it. */
struct reading view_reading(const struct view *view);
/* Sorted and thinned out; a selection without an order takes the view's. */
json_t *view_select(const struct view *view, const struct profile *profile,
                    struct selection selection, size_t *left_out);
/* As text. `keys` is a comma list of the columns to show, or NULL for the view's own. */
void view_print(const struct view *view, const struct profile *profile, const json_t *rows,
                const char *order, const char *keys);

/* The rows of the views that other commands build on. Row `id` is at index id - 1. */
row_maker offer_functions, offer_loops, offer_tree;
json_t *object_rows(const struct profile *profile);

/* Of functions and loops, only what pairs them up and those of the compared costs that are not 0:
 * a function's own, and a loop's inclusive ones. */
json_t *brief_function_rows(const struct profile *profile);
json_t *brief_loop_rows(const struct profile *profile);
#define BRIEF_TABLES (TABLE_BIT(lines) | TABLE_BIT(nodes) | TABLE_BIT(objects))

/* Sets trips_min, _mean and _max, to null where they are not known. `trip` may be NULL. */
void set_trips(json_t *row, const struct trip_row *trip, uint64_t iterations, uint64_t entries);
/* Sets working_set_min, _mean and _max, and the same for read_ and written_, from the rows of
 * `sets` whose node is `node`. They are null if there are none. */
void set_working_sets(json_t *row, const struct profile *profile, const struct profile *sets,
                      row_id node);

#endif
