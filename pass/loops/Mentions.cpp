#include "pass/loops/Mentions.h"

#include "pass/support/Compat.h"
#include "pass/support/VariableNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mprof {
namespace {

// A constructor or a setter may keep an address in its object.
bool mayKeepInObject(const CallBase &Call, const Use &Address) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && hasPrefix(Callee->getName(), "_ZN") && Call.getType()->isVoidTy() &&
         Address.getOperandNo() > 0 && Call.getArgOperand(0)->getType()->isPointerTy();
}

Mention::Kind kindOf(const Use &Address) {
  const User *By = Address.getUser();
  if (isa<StoreInst>(By))
    return Address.getOperandNo() == 0 ? Mention::Alias : Mention::Assignment;
  if (isa<MemIntrinsic>(By))
    return Address.getOperandNo() == 0 ? Mention::Assignment : Mention::Use;
  const auto *Call = dyn_cast<CallBase>(By);
  return isa<PtrToIntInst>(By) || (Call && mayKeepInObject(*Call, Address)) ? Mention::Alias
                                                                            : Mention::Use;
}

SmallVector<Mention, 4> mentionsOf(const Value &Variable) {
  SmallVector<Mention, 4> Found;
  SmallSetVector<const Value *, 8> Addresses;
  Addresses.insert(&Variable);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (const Use &Address : Addresses[Next]->uses()) {
      const auto *By = cast<Instruction>(Address.getUser());
      if (By->getType()->isPointerTy() && !isa<LoadInst>(By))
        Addresses.insert(By);
      if ((By->mayReadOrWriteMemory() || isa<PtrToIntInst, CallBase>(By)) &&
          !By->isLifetimeStartOrEnd())
        Found.push_back({kindOf(Address), pointOf(By->getDebugLoc())});
    }
  return Found;
}

} // namespace

Mentions findMentions(Function &F) {
  Mentions Found;
  VariableNames Names(F);
  for (const Binding &B : Names.all())
    if (B.IsAddress && isa<AllocaInst, Argument>(B.Value) && !Found.count(B.Variable))
      Found[B.Variable] = mentionsOf(*B.Value);
  return Found;
}

} // namespace mprof
