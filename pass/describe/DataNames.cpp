#include "pass/describe/DataNames.h"

#include "pass/describe/HeapBlockNames.h"
#include "pass/describe/PointerChasing.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// Lists each struct's fields in the plan, once.
class FieldTable {
public:
  explicit FieldTable(Plan &P) : P(P) {}

  uint32_t indexOf(const Element &E) {
    if (!E.Type || E.Type->getSizeInBits() / 8 > UINT32_MAX)
      return MPROF_NONE;
    auto [First, IsNew] = FirstField.try_emplace(E.Type, P.Fields.size());
    if (IsNew) {
      mprof_string Type = P.Strings.add(E.Name.empty() ? "(unnamed)" : E.Name);
      for (const Member &M : membersOf(E.Type))
        P.Fields.push_back({Type, P.Strings.add(M.Name.empty() ? "(unnamed)" : M.Name),
                            static_cast<uint32_t>(E.Type->getSizeInBits() / 8),
                            static_cast<uint32_t>(M.Offset), static_cast<uint32_t>(M.Size)});
    }
    return First->second + E.MemberIndex;
  }

private:
  Plan &P;
  DenseMap<const DIType *, uint32_t> FirstField;
};

} // namespace

void nameData(Plan &P, FunctionAnalysisManager &Analyses) {
  VariableNames Names(P.F);
  AccessPaths Paths(P.F.getParent()->getDataLayout(), Names);
  FieldTable Fields(P);
  DenseSet<const Value *> Chased = findChasedValues(P.F, Analyses.getResult<LoopAnalysis>(P.F));

  for (Site &S : P.Sites) {
    S.Row.field = MPROF_NONE;
    if (S.How == Shape::Library || !S.Pointer)
      continue;
    if (S.Row.kind == MPROF_SITE_STACK_ALLOCATE) {
      S.Row.variable = P.Strings.add(Names.nameOf(S.Pointer));
      if (ArrayRef<Binding> Known = Names.bindingsOf(S.Pointer);
          !Known.empty() && Known.front().Location->getLine())
        S.Row.place = P.place(Known.front().Location);
      continue;
    }
    Paths.standAt(S.At->getDebugLoc());
    AccessPath Path = Paths.resolve(S.Pointer);
    // A member of `this` has only its own name.
    S.Row.variable =
        P.Strings.add(Path.Name.empty() ? Paths.resolveMember(S.Pointer).Name : Path.Name);
    if (S.How != Shape::Range)
      S.Row.field = Fields.indexOf(elementAt(Path));
    if (Chased.contains(S.Pointer))
      S.Row.flags |= MPROF_SITE_CHASES;
  }

  HeapBlockNamer Blocks(P.F, Names, Paths);
  for (Call &C : P.Calls) {
    if (any_of(C.At->args(), [&](const Use &Passed) {
          return Passed->getType()->isPointerTy() && Chased.contains(Passed);
        }))
      C.Row.flags |= MPROF_CALL_CHASES;
    if (C.Row.model != MPROF_NONE && C.Row.flags & MPROF_CALL_CHASES)
      P.Sites[C.FirstSite].Row.flags |= MPROF_SITE_CHASES;
    C.Row.variable = P.Strings.add(Blocks.nameBlockOf(*C.At));
    if (C.Row.model != MPROF_NONE)
      P.Sites[C.FirstSite + 1].Row.variable = C.Row.variable;
  }
}

} // namespace mprof
