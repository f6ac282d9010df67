#include "pass/describe/DataNames.h"

#include "pass/describe/HeapBlockNames.h"
#include "pass/describe/PointerChasing.h"
#include "pass/describe/Storage.h"
#include "pass/support/Language.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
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
                            static_cast<uint32_t>(M.Offset), static_cast<uint32_t>(M.Size),
                            M.IsInherited});
    }
    return First->second + E.MemberIndex;
  }

private:
  Plan &P;
  DenseMap<const DIType *, uint32_t> FirstField;
};

// Newer LLVMs reach a thread-local variable through an intrinsic.
bool liesInGlobal(const Value *Pointer) {
  const Value *Whole = getUnderlyingObject(Pointer);
  if (const auto *Call = dyn_cast<IntrinsicInst>(Whole); Call && Call->arg_size() == 1)
    Whole = Call->getArgOperand(0);
  return isa<GlobalVariable>(Whole);
}

void nameAccess(Site &S, AccessPaths &Paths, const WrittenMembers &Members, FieldTable &Fields,
                StringTable &Strings) {
  Paths.standAt(S.At->getDebugLoc());
  AccessPath Path = Paths.resolve(S.Pointer);
  // A member of `this` has only its own name.
  S.Row.variable = Strings.add(Path.Name.empty() ? Paths.resolveMember(S.Pointer).Name : Path.Name);
  Members.correct(Path, *S.At);
  Element Reached = elementAt(Path);
  S.Row.structure = Strings.add(Reached.Name);
  if (S.How != Shape::Range)
    S.Row.field = Fields.indexOf(Reached);
  if (Path.Type && !isByteType(Path.Type))
    S.Row.flags |= MPROF_SITE_TYPED;
  if (liesInGlobal(S.Pointer))
    S.Row.flags |= MPROF_SITE_GLOBAL;
}

void nameReceiver(Plan &P, Call &C, const WrittenReceivers &Written, AccessPaths &Paths,
                  HeapBlockNamer &Blocks) {
  Paths.standAt(C.At->getDebugLoc());
  C.Row.receiver =
      rowOf(Written.find(*C.At, [&](const DILocation *At) { return Blocks.receiverOf(*C.At, At); }),
            C, P);
}

} // namespace

void WrittenData::note(Module &M) {
  if (rulesFor(M).is_from_flang) {
    Fortran.emplace(M);
    return;
  }
  Receivers.note(M);
  Members.note(M);
}

static void nameStackVariable(Plan &P, Site &S, VariableNames &Names) {
  S.Row.variable = P.Strings.add(Names.nameOf(S.Pointer));
  if (ArrayRef<Binding> Known = Names.bindingsOf(S.Pointer);
      !Known.empty() && Known.front().Location->getLine())
    S.Row.place = P.place(Known.front().Location);
}

void nameData(Plan &P, const WrittenData &Written, FunctionAnalysisManager &Analyses) {
  VariableNames Names(P.F);
  AccessPaths Paths(P.F.getParent()->getDataLayout(), Names);
  FieldTable Fields(P);
  DenseSet<const Value *> Chased = findChasedValues(P.F, Analyses.getResult<LoopAnalysis>(P.F));

  for (Site &S : P.Sites) {
    S.Row.field = MPROF_NONE;
    if (S.How == Shape::Library || !S.Pointer)
      continue;
    if (S.Row.kind == MPROF_SITE_STACK_ALLOCATE) {
      nameStackVariable(P, S, Names);
      continue;
    }
    if (!Written.Fortran)
      nameAccess(S, Paths, Written.Members, Fields, P.Strings);
    if (Chased.contains(S.Pointer))
      S.Row.flags |= MPROF_SITE_CHASES;
  }

  if (Written.Fortran)
    Written.Fortran->name(P);

  HeapBlockNamer Blocks(P.F, Names, Paths);
  for (Call &C : P.Calls) {
    if (any_of(C.At->args(), [&](const Use &Passed) {
          return Passed->getType()->isPointerTy() && Chased.contains(Passed);
        }))
      C.Row.flags |= MPROF_CALL_CHASES;
    if (C.Row.model != MPROF_NONE && C.Row.flags & MPROF_CALL_CHASES)
      P.Sites[C.FirstSite].Row.flags |= MPROF_SITE_CHASES;
    if (!Written.Fortran)
      nameReceiver(P, C, Written.Receivers, Paths, Blocks);
    if (C.Row.model != MPROF_NONE && !P.Sites[C.FirstSite + 1].Row.variable)
      P.Sites[C.FirstSite + 1].Row.variable = C.Row.receiver.variable;
  }
}

} // namespace mprof
