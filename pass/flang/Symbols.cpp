// After `_Q`, a symbol is a list of names in lower case, each after a capital that tells its kind:
// `_QMgridFrelaxEwork` is the entity `work` of the procedure `relax` in the module `grid`.
#include "pass/flang/Symbols.h"

#include "pass/support/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mprof::flang {
namespace {

constexpr StringLiteral MainProgram = "_QQmain", RuntimePrefix = "_FortranA";
constexpr StringLiteral Capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

constexpr StringLiteral NameAttribute = "mprof-name";

void setName(Function &F, StringRef Name) { F.addFnAttr(NameAttribute, Name); }

std::string nameOfProgram(const Module &M, Statements &Source) {
  const Function *Main = M.getFunction(MainProgram);
  std::string Name =
      Main && Main->getSubprogram() ? Source.programName(*Main->getSubprogram()) : "";
  return Name.empty() ? "MAIN" : Name;
}

// The main program is the only scope without a name.
std::string scopedName(StringRef Parts, StringRef Program) {
  SmallVector<StringRef> Names;
  while (!Parts.empty()) {
    char Kind = Parts.front();
    StringRef Name = Parts.slice(1, Parts.find_first_of(Capitals, 1));
    Parts = Parts.drop_front(1 + Name.size());
    if (!Name.empty() || Kind == 'F')
      Names.push_back(Name.empty() ? Program : Name);
  }
  return join(Names, "::");
}

// `DotProductReal8` is `dot_product`.
std::string routineName(StringRef Routine) {
  if (hasPrefix(Routine, "io"))
    return "Fortran I/O";
  static const Regex Variant("(Integer|Real|Complex|Logical|Dim|_).*");
  Routine.consume_front("Cpp");
  return convertToSnakeFromCamelCase(Variant.sub("", Routine));
}

} // namespace

void nameProcedures(Module &M, Statements &Source) {
  std::string Program = nameOfProgram(M, Source);
  for (Function &F : M) {
    StringRef Symbol = F.getName();
    if (isOutlined(F))
      continue; // named later, after the procedure that it was outlined from
    if (Symbol == MainProgram)
      setName(F, Program);
    else if (Symbol.consume_front(RuntimePrefix))
      setName(F, routineName(Symbol));
    else if (Symbol.consume_front("_Q"))
      setName(F, scopedName(Symbol, Program));
    else if (Symbol.consume_back("_"))
      setName(F, Symbol);
  }
}

StringRef nameOf(const Function &F) { return F.getFnAttribute(NameAttribute).getValueAsString(); }

bool isOutlined(const Function &F) { return F.getName().contains("..omp_par"); }

bool isTask(const Function &F) {
  return isOutlined(F) && any_of(F.users(), [](const User *By) {
           const auto *Call = dyn_cast<CallBase>(By);
           return Call && Call->getCalledOperand()->getName().contains("_task");
         });
}

StringRef entityOf(StringRef Symbol) {
  if (Symbol == "__BLNK__")
    return "blank common";
  if (hasPrefix(Symbol, "_Q"))
    return Symbol.substr(Symbol.find_last_of(Capitals) + 1);
  Symbol.consume_back("_");
  return Symbol;
}

bool isIntrinsicRoutine(const Function &F) { return hasPrefix(F.getName(), RuntimePrefix); }

} // namespace mprof::flang
