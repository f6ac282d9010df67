/* Costs by source position and calling context together.
 *
 * A profile has them by each alone, in `lines` and in `nodes`. So the lines of a function are
 * shared out among its contexts, in such a way that both sums stay exact. */
#ifndef CLI_STACKS_H
#define CLI_STACKS_H

#include "profile/profile.h"

/* `context` is the node of a function or of a region within one, or 0 if the tree has none. */
typedef void stack_visitor(row_id place, row_id context, const struct costs *costs, void *state);

/* Visits each pair that has a cost. */
void visit_stacks(const struct profile *profile, stack_visitor *visit, void *state);

/* The node itself if it is of this kind, else its nearest ancestor that is; or 0. */
row_id enclosing_node(const struct profile *profile, row_id node, enum node_kind kind);

#endif
