#include "pass/copies/Entries.h"

#include "pass/loops/LoopControl.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace mprof {
namespace {

using Copies = SmallVector<Loop *, 2>;

// Whether one copy can follow another within an iteration of the loop around them.
bool leadsTo(const llvm::Loop &First, const llvm::Loop &Second) {
  df_iterator_default_set<BasicBlock *> Seen;
  if (const llvm::Loop *Outer = First.getParentLoop())
    Seen.insert(Outer->getHeader());
  return is_contained(depth_first_ext(First.getHeader(), Seen), Second.getHeader());
}

// Where the loop around them was unrolled, a second copy of the same shape is a second entry.
bool continues(const Plan &P, const Copies &Entry, const Loop &Next) {
  const mprof_loop *Outer = Next.Row.parent == MPROF_NONE ? nullptr : &P.Loops[Next.Row.parent].Row;
  bool IsEnteredOnce =
      P.SourceLoops[Next.Row.source].parent == (Outer ? Outer->source : MPROF_NONE) &&
      (!Outer || Outer->iterations_in_pass == 1);
  return IsEnteredOnce || none_of(Entry, [&](const Loop *Copy) {
           return Copy->Row.iterations_in_pass == Next.Row.iterations_in_pass &&
                  isVectorised(*Copy->Source) == isVectorised(*Next.Source);
         });
}

void join(Plan &P, const Copies &Entry, const DominatorTree &Dominators) {
  BasicBlock *Before = Entry.front()->Source->getLoopPreheader();
  for (const Loop *Copy : Entry)
    Before = Dominators.findNearestCommonDominator(Before, Copy->Source->getLoopPreheader());
  auto Counted =
      find_if(P.Blocks, [&](const Block &B) { return B.Last == Before->getTerminator(); });
  if (Counted == P.Blocks.end() || Counted->Row.loop != Entry.front()->Row.parent)
    return;
  Counted->Row.flags |= MPROF_BLOCK_COUNTS_ENTRIES;
  for (Loop *Copy : Entry) {
    Copy->Row.entry = Counted - P.Blocks.begin();
    Copy->Row.flags |= Copy == Entry.front() ? 0 : MPROF_LOOP_CONTINUES;
  }
}

} // namespace

void joinEntries(Plan &P, const DominatorTree &Dominators) {
  MapVector<std::pair<uint32_t, uint32_t>, Copies> Siblings;
  for (Loop &L : P.Loops)
    if (L.Row.source != MPROF_NONE)
      Siblings[{L.Row.source, L.Row.parent}].push_back(&L);
  for (Copies &OfOneLoop : make_second_range(Siblings)) {
    // Blocks are in the order in which they can run.
    sort(OfOneLoop, [](const Loop *A, const Loop *B) { return A->Row.body < B->Row.body; });
    SmallVector<Copies, 1> Entries;
    for (Loop *Copy : OfOneLoop) {
      auto Latest = find_if(reverse(Entries), [&](const Copies &Entry) {
        return leadsTo(*Entry.front()->Source, *Copy->Source);
      });
      if (Latest != Entries.rend() && continues(P, *Latest, *Copy))
        Latest->push_back(Copy);
      else
        Entries.push_back({Copy});
    }
    for (const Copies &Entry : Entries)
      if (Entry.size() > 1)
        join(P, Entry, Dominators);
  }
}

} // namespace mprof
