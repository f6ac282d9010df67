#include "pass/copies/SourceLoops.h"

#include "pass/loops/LoopControl.h"
#include "pass/prepare/Iterators.h"
#include "pass/support/Compat.h"

using namespace llvm;

namespace mprof {
namespace {

const DILocation *keywordOf(const llvm::Loop &Compiled) {
  if (const MDNode *Marked = metadataOf(Compiled))
    for (const MDOperand &Property : Marked->operands())
      if (const auto *Start = dyn_cast_or_null<DILocation>(Property))
        return Start;
  return nullptr;
}

// The loop with which clang fetches chunks has the position of the threaded loop inside it.
bool takesChunks(const llvm::Loop &Compiled, const WrittenLoop &Written) {
  if (!Written.Parent || !(Written.Parent->Facts.Flags & MPROF_SOURCE_TAKES_CHUNKS))
    return false;
  auto Fetches = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && hasPrefix(Call->getCalledOperand()->getName(), "__kmpc_dispatch_next");
  };
  return any_of(Compiled.blocks(), [&](const BasicBlock *BB) { return any_of(*BB, Fetches); }) ||
         any_of(Compiled, [&](const llvm::Loop *Inner) {
           return pointOf(keywordOf(*Inner)) == pointOf(Written.Facts.Keyword);
         });
}

} // namespace

const DILocation *inlined(const DILocation *At, const DILocation *Context) {
  if (!At || !Context)
    return At ? At : Context;
  return DILocation::get(At->getContext(), At->getLine(), At->getColumn(), At->getScope(),
                         const_cast<DILocation *>(inlined(At->getInlinedAt(), Context)));
}

uint32_t SourceLoops::numberOf(const WrittenLoop &Written, const DILocation *Context) {
  if (auto Known = Numbers.find({&Written, Context}); Known != Numbers.end())
    return Known->second;
  uint32_t Parent = Written.Parent ? numberOf(*Written.Parent, Context) : around(Context);
  All.push_back({&Written, Context, Parent, Parent == MPROF_NONE ? 0 : All[Parent].Depth + 1});
  return Numbers[{&Written, Context}] = All.size() - 1;
}

uint32_t SourceLoops::around(const DILocation *At) {
  if (!At)
    return MPROF_NONE;
  if (auto Known = Around.find(At); Known != Around.end())
    return Known->second;
  auto [Written, Context] = Code.loopAround(At);
  uint32_t Found = Written ? numberOf(*Written, Context) : around(At->getInlinedAt());
  return Around[At] = Found;
}

uint32_t SourceLoops::common(uint32_t A, uint32_t B) const {
  while (A != B && A != MPROF_NONE && B != MPROF_NONE) {
    uint32_t &Later = A > B ? A : B;
    Later = All[Later].Parent;
  }
  return A == B ? A : MPROF_NONE;
}

uint32_t SourceLoops::aroundBranch(const DILocation *At) {
  const WrittenLoop *Threaded = Code.threadedLoopWithTest(At);
  return Threaded ? numberOf(*Threaded, At->getInlinedAt()) : around(At);
}

// For a loop that has lost its metadata, or was written with goto. A loop that is made of a tail
// call branches within its callee, and so belongs to none of the caller's.
uint32_t SourceLoops::aroundBranches(const llvm::Loop &Compiled) {
  SmallVector<BasicBlock *> Deciding;
  Compiled.getLoopLatches(Deciding);
  Compiled.getExitingBlocks(Deciding);
  SmallVector<const DILocation *> Branches;
  for (const BasicBlock *BB : Deciding)
    if (const DILocation *At = BB->getTerminator()->getDebugLoc(); At && At->getLine())
      Branches.push_back(At);
  // LLVM 22's vectoriser may leave only the way into its loop a position, that of the keyword.
  if (Branches.empty() && isVectorised(Compiled) && Compiled.getStartLoc())
    Branches.push_back(Compiled.getStartLoc());
  std::optional<uint32_t> Found;
  for (const DILocation *At : Branches)
    Found = common(Found.value_or(aroundBranch(At)), aroundBranch(At));
  if (!Found || Found == MPROF_NONE)
    return MPROF_NONE;
  bool TestsInLibrary = rulesFor(*Compiled.getHeader()->getParent()).iterates_in_library;
  bool IsItsOwn = any_of(Branches, [&](const DILocation *At) {
    if (aroundBranch(At) != *Found)
      return false;
    PositionChain Within = chainOf(At, All[*Found].Context);
    size_t Own = std::min(Within.size(), chainOf(All[*Found].Written->Facts.Keyword).size());
    return std::all_of(Within.begin(), Within.end() - Own, [&](const DILocation *Callee) {
      return TestsInLibrary && isFromLibrary(Callee->getFile());
    });
  });
  return IsItsOwn ? *Found : MPROF_NONE;
}

LoopIdentity SourceLoops::identify(const llvm::Loop &Compiled) {
  const DILocation *Start = keywordOf(Compiled);
  auto [Written, Context] = Code.loopWithKeyword(Start);
  uint32_t Number = Written ? numberOf(*Written, Context) : aroundBranches(Compiled);
  if (Number != MPROF_NONE && takesChunks(Compiled, *All[Number].Written))
    Number = All[Number].Parent;
  if (Number == MPROF_NONE)
    return {MPROF_NONE, Start ? Start : Compiled.getStartLoc().get()};
  return {Number, inlined(All[Number].Written->Facts.Keyword, All[Number].Context)};
}

// A written loop's positions have the scopes of the throw-away copy, which the module must not use.
DILocation *SourceLoops::inRealCode(const DILocation *Keyword, const llvm::Loop &Compiled) {
  size_t Depth = chainOf(Keyword).size();
  for (const BasicBlock *BB : Compiled.blocks())
    for (const Instruction &I : *BB) {
      PositionChain Chain = chainOf(I.getDebugLoc());
      const DILocation *At = Chain.size() < Depth ? nullptr : Chain[Chain.size() - Depth];
      for (DILocalScope *Scope = At ? At->getScope() : nullptr; Scope;
           Scope = dyn_cast_or_null<DILocalScope>(Scope->getScope()))
        if (Code.Keys.ofScope(Scope) == Code.Keys.ofScope(Keyword->getScope()))
          return DILocation::get(At->getContext(), Keyword->getLine(), Keyword->getColumn(), Scope,
                                 At->getInlinedAt());
    }
  return nullptr;
}

void SourceLoops::restoreKeywords(const LoopInfo &Loops) {
  for (llvm::Loop *L : Loops.getLoopsInPreorder())
    if (LoopIdentity Known = keywordOf(*L) ? LoopIdentity{MPROF_NONE, nullptr} : identify(*L);
        Known.Source != MPROF_NONE)
      if (DILocation *Keyword = inRealCode(Known.Keyword, *L))
        markLoop(*L, Keyword);
}

} // namespace mprof
