#include "pass/loops/Origins.h"

#include "pass/describe/FortranData.h"
#include "pass/support/Compat.h"
#include "pass/support/Language.h"
#include "pass/support/SourceNames.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

#include <optional>

using namespace llvm;

namespace mprof {
namespace {

// Also looks through a pointer that steps along its data.
const Value *objectOf(const Value *Pointer) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  return Objects.size() == 1 ? Objects.front() : nullptr;
}

std::optional<mprof_origin> describe(const Value *Object, Plan &P, const VariableNames &Names) {
  if (!Object)
    return std::nullopt;
  const GlobalVariable *Global = globalBehind(Object);
  const auto *Parameter = dyn_cast<Argument>(Object);
  if (Global && Global->isConstant())
    return std::nullopt;
  mprof_origin Origin = {MPROF_ORIGIN_POINTER, 0, MPROF_NONE, MPROF_NONE, MPROF_NONE};
  Origin.name = P.Strings.add(Names.nameOf(Global ? Global : Object));
  if (Global == Object)
    Origin.kind = MPROF_ORIGIN_GLOBAL;
  else if (isa<AllocaInst>(Object) || (Parameter && Parameter->hasByValAttr()))
    Origin.kind = MPROF_ORIGIN_LOCAL;
  else if (Parameter)
    Origin.parameter = Parameter->getArgNo();
  if (!Origin.name && Origin.parameter == MPROF_NONE)
    return std::nullopt;
  return Origin;
}

void addArguments(Plan &P, function_ref<std::optional<mprof_origin>(const Value *)> Describe) {
  for (uint32_t Index = 0; Index < P.Calls.size(); ++Index)
    for (const Use &Passed : P.Calls[Index].At->args())
      if (auto Origin = Passed->getType()->isPointerTy() ? Describe(Passed) : std::nullopt) {
        Origin->call = Index;
        Origin->argument = Passed.getOperandNo();
        P.Origins.push_back(*Origin);
      }
}

// A clause names an array of Fortran itself, however its address is come by. Whether one can is
// decided for each loop.
std::optional<mprof_origin> describe(const flang::Designator &Data, Plan &P) {
  const auto *Dummy = dyn_cast_or_null<Argument>(Data.Root);
  if (Data.Name.empty())
    return std::nullopt;
  bool IsPassed = Dummy && Dummy->getParent() == &P.F && !Data.IsComponent;
  return mprof_origin{MPROF_ORIGIN_LOCAL, P.Strings.add(Data.Name),
                      IsPassed ? Dummy->getArgNo() : MPROF_NONE, MPROF_NONE, MPROF_NONE};
}

void findFortranOrigins(Plan &P) {
  flang::DerivedTypes Types(*P.F.getParent());
  flang::Designators Finder(Types);
  DenseMap<std::pair<mprof_string, uint32_t>, uint32_t> Known;
  for (Site &Access : P.Sites) {
    flang::Designator Data = dataOf(Access, Finder);
    const DebugLoc &At = Access.At->getDebugLoc();
    if (Access.Row.variable && (Data.Name.empty() || (At && !At.getInlinedAt())))
      Data.Name = P.Strings.bytes().data() + Access.Row.variable;
    Access.Row.origin = MPROF_NONE;
    if (auto Origin = describe(Data, P)) {
      auto [Entry, IsNew] = Known.try_emplace({Origin->name, Origin->parameter}, P.Origins.size());
      if (IsNew)
        P.Origins.push_back(*Origin);
      Access.Row.origin = Entry->second;
    }
    if (Access.Pointer && !threadLocalName(getUnderlyingObject(Access.Pointer)).empty())
      Access.Row.flags |= MPROF_SITE_THREAD_LOCAL;
  }
  addArguments(P, [&](const Value *Passed) { return describe(Finder.passedAs(Passed, P.F), P); });
}

} // namespace

const GlobalVariable *globalBehind(const Value *Object) {
  const auto *Load = dyn_cast<LoadInst>(Object);
  const auto *Global = dyn_cast<GlobalVariable>(Load ? Load->getPointerOperand() : Object);
  return Global && (!Load || Global->getValueType()->isPointerTy()) ? Global : nullptr;
}

bool isErrno(const Value *Object) {
  const auto *Call = dyn_cast<CallBase>(Object);
  return Call && Call->getCalledOperand()->getName() == "__errno_location";
}

std::string threadLocalName(const Value *Object) {
  if (isErrno(Object))
    return "errno";
  if (const auto *Call = dyn_cast<CallBase>(Object)) {
    StringRef Callee = Call->getCalledOperand()->getName();
    // C++ reaches a variable that may need constructing through a wrapper.
    if (hasPrefix(Callee, "_ZTW"))
      return StringRef(readableName(Callee)).rsplit(' ').second.str();
    if (hasPrefix(Callee, "__kmpc_threadprivate"))
      return "threadprivate data";
    if (hasPrefix(Callee, "llvm.threadlocal.address"))
      Object = Call->getArgOperand(0);
  }
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  return Global && Global->isThreadLocal() ? readableName(Global->getName()) : "";
}

void findOrigins(Plan &P, const VariableNames &Names) {
  if (rulesFor(P.F).is_from_flang)
    return findFortranOrigins(P);
  DenseMap<const Value *, uint32_t> Known;
  for (Site &Access : P.Sites) {
    bool HasAddress = Access.Pointer && Access.Pointer->getType()->isPointerTy();
    const Value *Object = HasAddress ? objectOf(Access.Pointer) : nullptr;
    auto [Entry, IsNew] = Known.try_emplace(Object, MPROF_NONE);
    if (auto Origin = IsNew ? describe(Object, P, Names) : std::nullopt) {
      Entry->second = P.Origins.size();
      P.Origins.push_back(*Origin);
    }
    Access.Row.origin = Entry->second;
    if (Object && !threadLocalName(Object).empty())
      Access.Row.flags |= MPROF_SITE_THREAD_LOCAL | (isErrno(Object) ? MPROF_SITE_ERRNO : 0);
  }
  addArguments(P, [&](const Value *Passed) { return describe(objectOf(Passed), P, Names); });
}

} // namespace mprof
