/* What the tree of calls and loops implies: its order, and sums over subtrees. */
#ifndef CLI_TREE_H
#define CLI_TREE_H

#include "profile/profile.h"

/* Arrays are indexed by row. A function's or a loop's costs count a node only if no ancestor is of
 * the same function or loop, so that recursion counts once. */
struct tree {
  struct costs *of_node, *of_function, *of_loop; /* inclusive */
};

struct tree tree_build(const struct profile *profile);
void tree_release(struct tree *tree);

/* Calls `visit` on the way down and, with `leaving`, on the way up. `parents[1..count]` holds each
 * item's parent, or 0; siblings are visited in their order. */
typedef void tree_visitor(size_t item, size_t depth, bool leaving, void *context);
void walk_forest(const size_t *parents, size_t count, tree_visitor *visit, void *context);
/* The same for the profile's nodes. */
void walk_nodes(const struct profile *profile, tree_visitor *visit, void *context);

/* "main", "loop f.c:12", "thread 0" or "region setup", for free(). */
char *node_name(const struct profile *profile, row_id node);
const char *node_kind_name(uint64_t kind);

#endif
