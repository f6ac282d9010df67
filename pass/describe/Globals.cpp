#include "pass/describe/Globals.h"

#include "pass/describe/Storage.h"
#include "pass/flang/Designators.h"
#include "pass/flang/Symbols.h"
#include "pass/support/SourceNames.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof {
namespace {

// A static variable goes by its plain name, and any other by its qualified one.
std::string sourceName(const GlobalVariable &Global, const DIGlobalVariable *Variable) {
  if (rulesFor(*Global.getParent()).is_from_flang)
    return (Variable ? Variable->getName() : flang::entityOf(Global.getName())).str();
  if (Variable && (Global.hasLocalLinkage() || isa_and_nonnull<DILocalScope>(Variable->getScope())))
    return Variable->getName().str();
  return readableName(Global.getName());
}

// By offset. Only a common block has several.
std::map<uint64_t, const DIGlobalVariable *> variablesIn(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Expressions;
  Global.getDebugInfo(Expressions);
  std::map<uint64_t, const DIGlobalVariable *> Variables;
  for (const DIGlobalVariableExpression *Each : Expressions)
    Variables.try_emplace(flang::offsetInBlock(*Each), Each->getVariable());
  Variables.try_emplace(0, nullptr);
  return Variables;
}

std::string describe(const GlobalVariable &Global, const DIGlobalVariable *Variable,
                     uint64_t Offset) {
  std::string Line;
  for (std::string Column :
       {GlobalValue::dropLLVMManglingEscape(Global.getName()).str(), sourceName(Global, Variable),
        Variable ? pathOf(Variable->getFile()) : mainFileOf(*Global.getParent())}) {
    std::replace_if(
        Column.begin(), Column.end(), [](char C) { return C == '\t' || C == '\n'; }, '?');
    Line += Column + '\t';
  }
  bool IsRaw = Variable && isByteType(Variable->getType());
  return Line + std::to_string(Variable ? Variable->getLine() : 0) + '\t' +
         std::to_string(IsRaw ? MPROF_STORAGE_BYTES : MPROF_STORAGE_TYPED) + '\t' +
         std::to_string(Offset) + '\n';
}

} // namespace

std::string listGlobals(const Module &M) {
  std::string List;
  for (const GlobalVariable &Global : M.globals()) {
    if (Global.isDeclarationForLinker() || Global.hasPrivateLinkage() ||
        Global.hasAppendingLinkage() || Global.isThreadLocal())
      continue;
    for (auto [Offset, Variable] : variablesIn(Global))
      List += describe(Global, Variable, Offset);
  }
  return List;
}

} // namespace mprof
