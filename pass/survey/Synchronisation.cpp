#include "pass/survey/Synchronisation.h"

#include "pass/flang/Symbols.h"
#include "pass/support/Compat.h"
#include "pass/support/RustSymbols.h"

using namespace llvm;

namespace mprof {
namespace {

std::string calleeNameOf(const CallBase &Call) {
  std::string Name = rustPath(Call.getCalledOperand()->stripPointerCasts()->getName());
  constexpr StringLiteral Platform = "std::sys::";
  size_t Type = Name.find("::Thread::");
  return hasPrefix(Name, Platform) && Type != std::string::npos
             ? Platform.str() + Name.substr(Type + 2)
             : Name;
}

} // namespace

bool mayRelease(const CallBase &Call) {
  static constexpr StringLiteral Families[] = {"pthread_",
                                               "sem_",
                                               "mtx_",
                                               "cnd_",
                                               "thrd_",
                                               "__kmpc_",
                                               "omp_",
                                               "GOMP_",
                                               "__atomic_",
                                               "__cxa_guard_release",
                                               "_ZNSt6thread",
                                               "_ZNSt3__15mutex",
                                               "_ZNSt18condition_variable",
                                               "_ZNSt3__118condition_variable",
                                               "std::sync::",
                                               "std::sys::",
                                               "std::thread::",
                                               "syscall"};
  std::string Callee = calleeNameOf(Call);
  return any_of(Families, [&](StringRef Family) { return hasPrefix(Callee, Family); });
}

SyncCall syncOf(const CallBase &Call) {
  constexpr unsigned NONE = ~0U, RESULT = NONE - 1;
  struct Row {
    mprof_sync Before, After;
    unsigned Argument;
  };
  static const StringMap<Row> Rows = {
#define SYNCHRONISES(name, before, after, argument)                                                \
  {#name, {MPROF_SYNC_##before, MPROF_SYNC_##after, argument}},
#include "memprof/synchronisation.def"
#undef SYNCHRONISES
  };
  auto Found = Rows.find(calleeNameOf(Call));
  if (Found == Rows.end())
    return {};
  auto [Before, After, Index] = Found->second;
  if (Index == NONE)
    return {Before, After, nullptr};
  if (Index == RESULT) {
    auto *Result = dyn_cast<StructType>(Call.getType());
    return Result && Result->getNumElements() == 2 ? SyncCall{Before, After, nullptr, true}
                                                   : SyncCall();
  }
  // The runtime reads through some arguments, so a program's own function of that name must not
  // pass.
  bool IsRead = After == MPROF_SYNC_CREATED || Before == MPROF_SYNC_JOINING_OBJECT;
  Type *Passed = Index < Call.arg_size() ? Call.getArgOperand(Index)->getType() : nullptr;
  if (!Passed || !(IsRead ? Passed->isPointerTy() : Passed->isIntOrPtrTy()))
    return {};
  return {Before, After, Call.getArgOperand(Index)};
}

bool isOpenMPRegion(const Function &F) {
  return F.getName().contains(".omp_outlined") || (flang::isOutlined(F) && !flang::isTask(F));
}

bool isOpenMPTask(const Function &F) {
  return F.getName().contains(".omp_task_entry") || flang::isTask(F);
}

} // namespace mprof
