#include "pass/x86/Assembly.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace mprof::x86 {

std::string fill(StringRef Pattern, std::initializer_list<std::pair<StringRef, uint64_t>> Numbers) {
  std::string Code;
  while (!Pattern.empty()) {
    auto [Text, Rest] = Pattern.split('<');
    auto Named = Rest.split('>');
    Code += Text;
    for (auto [Name, Number] : Numbers)
      if (Name == Named.first)
        Code += std::to_string(Number);
    Pattern = Named.second;
  }
  return Code;
}

CallInst *emitAssembly(IRBuilder<> &Builder, const std::string &Code, StringRef Constraints,
                       unsigned Outputs, ArrayRef<Value *> Inputs) {
  SmallVector<Type *> Results(Outputs, Builder.getInt64Ty()), Parameters;
  for (Value *Input : Inputs)
    Parameters.push_back(Input->getType());
  Type *Result = Builder.getVoidTy();
  if (Outputs)
    Result = Outputs == 1 ? Results[0] : StructType::get(Builder.getContext(), Results);
  FunctionType *Signature = FunctionType::get(Result, Parameters, false);
  CallInst *Call = Builder.CreateCall(
      Signature, InlineAsm::get(Signature, Code, (Constraints + ",~{flags}").str(), true), Inputs);
  Call->setDoesNotThrow();
  return Call;
}

} // namespace mprof::x86
