/* The links of std::map, std::set and std::list, which libstdc++ follows and changes in compiled
 * code. The models of changes run before the call, and work out from the nodes which others a
 * red-black tree must touch to stay balanced. They change nothing themselves. */
#include "runtime/libc/models.h"

enum colour { RED, BLACK };

struct tree_node {
  enum colour colour;
  const struct tree_node *parent, *children[2];
};

struct list_node {
  const struct list_node *next, *previous;
};

#define READ(field) (READS((uint64_t)(&(field)), sizeof(void *)), (field))
#define WRITE(field) WRITES((uint64_t)(&(field)), sizeof(void *))
#define UPDATE(node) COPIES((uint64_t)(node), (uint64_t)(node), sizeof(struct tree_node))

static bool is_red(const struct call *call, const struct tree_node *node) {
  return node && READ(node->colour) == RED;
}

static enum direction side_of(const struct call *call, const struct tree_node *upper,
                              const struct tree_node *lower) {
  return READ(upper->children[LEFTWARDS]) == lower ? LEFTWARDS : RIGHTWARDS;
}

static const struct tree_node *furthest(const struct call *call, const struct tree_node *node,
                                        enum direction side) {
  for (const struct tree_node *child; (child = READ(node->children[side]));)
    node = child;
  return node;
}

/* The header stands for the end. It is red, and it and the root are each other's parents. */
void model_tree_step(const struct call *call, enum direction side) {
  const struct tree_node *node = (const void *)A0;
  if (!call->sees_accesses)
    return;
  if (side == LEFTWARDS && is_red(call, node) && READ(node->parent->parent) == node) {
    (void)READ(node->children[RIGHTWARDS]);
  } else if (READ(node->children[side])) {
    furthest(call, node->children[side], !side);
  } else {
    while (READ(READ(node->parent)->children[side]) == node && node->parent != (const void *)R)
      node = node->parent;
  }
}

/* A node rises above its parent, and hands that its inner child. */
static void rotate(const struct call *call, const struct tree_node *parent,
                   const struct tree_node *risen, const struct tree_node *inner) {
  UPDATE(risen);
  UPDATE(parent);
  UPDATE(parent->parent);
  if (inner)
    WRITE(inner->parent);
}

void model_tree_insert(const struct call *call) {
  const struct tree_node *node = (const void *)A1, *parent = (const void *)A2;
  const struct tree_node *header = (const void *)A3;
  enum direction side = A0 & 1 ? LEFTWARDS : RIGHTWARDS;
  if (!call->sees_accesses)
    return;
  WRITES(A1, sizeof *node);
  WRITE(parent->children[side]);
  UPDATE(header);
  for (bool is_new = true; parent != header && is_red(call, parent); is_new = false) {
    const struct tree_node *grandparent = READ(parent->parent);
    enum direction parents_side = side_of(call, grandparent, parent);
    const struct tree_node *uncle = grandparent->children[!parents_side];
    if (!is_red(call, uncle)) {
      bool is_inner = side != parents_side;
      if (is_inner)
        rotate(call, parent, node, is_new ? NULL : node->children[parents_side]);
      const struct tree_node *risen = is_inner ? node : parent;
      rotate(call, grandparent, risen, is_new ? NULL : risen->children[!parents_side]);
      return;
    }
    WRITE(parent->colour);
    WRITE(uncle->colour);
    WRITE(grandparent->colour);
    node = grandparent;
    parent = READ(node->parent);
    side = side_of(call, parent, node);
  }
}

/* The paths through `node` are about to lose a black one. */
static void restore_height(const struct call *call, const struct tree_node *node,
                           const struct tree_node *header) {
  for (const struct tree_node *parent; (parent = READ(node->parent)) != header; node = parent) {
    enum direction side = side_of(call, parent, node);
    const struct tree_node *sibling = parent->children[!side];
    bool has_rotated = is_red(call, sibling);
    if (has_rotated) {
      rotate(call, parent, sibling, sibling->children[side]);
      sibling = sibling->children[side];
    }
    const struct tree_node *near = READ(sibling->children[side]), *far = sibling->children[!side];
    WRITE(sibling->colour);
    if (is_red(call, far)) {
      WRITE(far->colour);
      rotate(call, parent, sibling, near);
      return;
    }
    if (is_red(call, near)) {
      rotate(call, sibling, near, near->children[!side]);
      rotate(call, parent, near, near->children[side]);
      return;
    }
    if (has_rotated || is_red(call, parent)) {
      WRITE(parent->colour);
      return;
    }
  }
}

/* A node with two children gives its place to its successor, which leaves its own. */
void model_tree_erase(const struct call *call) {
  const struct tree_node *node = (const void *)A0, *header = (const void *)A1, *leaving = node;
  if (!call->sees_accesses)
    return;
  READS(A0, sizeof *node);
  UPDATE(header);
  UPDATE(node->parent);
  if (node->children[LEFTWARDS] && node->children[RIGHTWARDS]) {
    leaving = furthest(call, node->children[RIGHTWARDS], LEFTWARDS);
    WRITE(node->children[LEFTWARDS]->parent);
    WRITE(node->children[RIGHTWARDS]->parent);
    UPDATE(leaving);
    UPDATE(leaving->parent);
  }
  const struct tree_node *child = leaving->children[!leaving->children[LEFTWARDS]];
  if (child)
    UPDATE(child);
  else if (leaving->colour == BLACK)
    restore_height(call, leaving, header);
}

/* Opens or closes the list just before a node. */
static void cut_before(const struct call *call, const struct list_node *node) {
  WRITE(READ(node->previous)->next);
  WRITE(node->previous);
}

void model_list_hook(const struct call *call) {
  WRITES(A0, sizeof(struct list_node));
  cut_before(call, (const void *)A1);
}

void model_list_unhook(const struct call *call) {
  const struct list_node *node = (const void *)A0;
  WRITE(READ(node->previous)->next);
  WRITE(READ(node->next)->previous);
}

void model_list_transfer(const struct call *call) {
  for (int index = 0; A0 != A2 && index < 3; index++)
    cut_before(call, (const void *)call->arguments[index]);
}

void model_list_reverse(const struct call *call) {
  const struct list_node *head = (const void *)A0, *node = head;
  do {
    COPIES((uint64_t)node, (uint64_t)node, sizeof *node);
    node = node->next;
  } while (node != head && call->sees_accesses);
}

void model_list_swap(const struct call *call) {
  for (int index = 0; index < 2; index++) {
    const struct list_node *head = (const void *)call->arguments[index];
    cut_before(call, head);
    cut_before(call, READ(head->next));
  }
}
