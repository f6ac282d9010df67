#include "pass/describe/OutlinedNames.h"

#include "pass/flang/Symbols.h"
#include "pass/support/SourceNames.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace mprof {
namespace {

bool isOutlinedForOpenMP(const Function &F) {
  return F.hasLocalLinkage() && (F.getName().contains(".omp_") || F.getName().contains(".omp."));
}

// A region or a task is handed to the OpenMP runtime. What it calls, and helpers such as a
// reduction's, are part of it.
class OutlinedNamer {
public:
  OutlinedNamer(const Function &Written, StringMap<std::string> &Names)
      : Written(Written), Names(Names) {}

  void nameWithin(const Function &F, const std::string &Own) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      for (const Use &Operand : I.operands()) {
        const auto *Inner = dyn_cast<Function>(Operand->stripPointerCasts());
        if (!Inner || !isOutlinedForOpenMP(*Inner) || Names.count(Inner->getName()))
          continue;
        std::string Name = Call && Call->isCallee(&Operand) ? Own : nameOf(*Inner, Own);
        Names[Inner->getName()] = Name.empty() ? writtenName(Written) : Name;
        nameWithin(*Inner, Name);
      }
    }
  }

private:
  std::string nameOf(const Function &Inner, const std::string &Around) {
    std::string Scope = writtenName(Written) + "::{OpenMP ";
    if (Inner.getName().contains("omp_task_entry") || flang::isTask(Inner))
      return Scope + "task#" + std::to_string(++Tasks) + "}";
    if ((Inner.getName().contains("omp_outlined") && !Inner.getName().contains(".omp.")) ||
        flang::isOutlined(Inner))
      return Scope + "region#" + std::to_string(++Regions) + "}";
    return Around.empty() ? Scope + "helper}" : Around;
  }

  const Function &Written;
  StringMap<std::string> &Names;
  unsigned Regions = 0, Tasks = 0;
};

} // namespace

std::string writtenName(const Function &F) {
  return flang::nameOf(F).empty() ? readableName(F.getName()) : flang::nameOf(F).str();
}

StringMap<std::string> nameOutlinedFunctions(const Module &M) {
  StringMap<std::string> Names;
  for (const Function &F : M)
    if (!flang::nameOf(F).empty())
      Names[F.getName()] = flang::nameOf(F).str();
  if (any_of(M, isOutlinedForOpenMP))
    for (const Function &F : M)
      if (!isOutlinedForOpenMP(F))
        OutlinedNamer(F, Names).nameWithin(F, "");
  return Names;
}

} // namespace mprof
