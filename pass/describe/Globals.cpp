#include "pass/describe/Globals.h"

#include "pass/describe/Storage.h"
#include "pass/support/SourceNames.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// A static variable goes by its plain name, and any other by its qualified one.
std::string sourceName(const GlobalVariable &Global, const DIGlobalVariable *Variable) {
  if (Variable && (Global.hasLocalLinkage() || isa_and_nonnull<DILocalScope>(Variable->getScope())))
    return Variable->getName().str();
  return readableName(Global.getName());
}

} // namespace

std::string listGlobals(const Module &M) {
  std::string List;
  for (const GlobalVariable &Global : M.globals()) {
    if (Global.isDeclarationForLinker() || Global.hasPrivateLinkage() ||
        Global.hasAppendingLinkage() || Global.isThreadLocal())
      continue;
    SmallVector<DIGlobalVariableExpression *, 1> Expressions;
    Global.getDebugInfo(Expressions);
    const DIGlobalVariable *Variable =
        Expressions.empty() ? nullptr : Expressions[0]->getVariable();
    for (std::string Column :
         {GlobalValue::dropLLVMManglingEscape(Global.getName()).str(), sourceName(Global, Variable),
          Variable ? pathOf(Variable->getFile()) : mainFileOf(M)}) {
      std::replace_if(
          Column.begin(), Column.end(), [](char C) { return C == '\t' || C == '\n'; }, '?');
      List += Column + '\t';
    }
    bool IsRaw = Variable && isByteType(Variable->getType());
    List += std::to_string(Variable ? Variable->getLine() : 0) + '\t' +
            std::to_string(IsRaw ? MPROF_STORAGE_BYTES : MPROF_STORAGE_TYPED) + '\n';
  }
  return List;
}

} // namespace mprof
