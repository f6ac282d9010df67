#include "pass/plan/LoopPositions.h"

#include "pass/support/Language.h"
#include "pass/support/VariableNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace mprof {
namespace {

constexpr size_t MostCallers = 64;

const DILocation *usersPosition(const DILocation *At) {
  while (At && (!At->getLine() || isFromLibrary(At->getFile())))
    At = At->getInlinedAt();
  return At;
}

// The one position from which the user's code reaches a function of the library, or null.
const DILocation *soleCallOf(const Function &F) {
  const DILocation *Found = nullptr;
  SmallSetVector<const Function *, 8> Callees;
  Callees.insert(&F);
  for (size_t Next = 0; Next < Callees.size(); ++Next)
    for (const User *By : Callees[Next]->users()) {
      const auto *Call = dyn_cast<CallBase>(By);
      if (!Call)
        continue; // the tables of a function that has been instrumented already, or a vtable
      const DILocation *At = usersPosition(Call->getDebugLoc());
      if (Next == MostCallers ||
          (At && Found &&
           (At->getFile() != Found->getFile() || At->getLine() != Found->getLine() ||
            At->getColumn() != Found->getColumn())))
        return nullptr;
      if (At)
        Found = At;
      else
        Callees.insert(Call->getFunction());
    }
  return Found;
}

} // namespace

const DILocation *reportedPosition(const DILocation *Keyword, const Function &In) {
  if (!Keyword || !rulesFor(In).iterates_in_library)
    return Keyword;
  const DILocation *At = usersPosition(Keyword);
  At = At ? At : soleCallOf(In);
  return At ? At : Keyword;
}

} // namespace mprof
