#include "pass/support/Language.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <cerrno>

using namespace llvm;

namespace mprof {

mprof_language languageOf(const Module &M) {
  const NamedMDNode *Signatures = M.getNamedMetadata("llvm.ident");
  // Flang 19 signs only its debug information.
  if (!Signatures || !Signatures->getNumOperands())
    return language_compiled_by(program_invocation_short_name);
  const MDOperand &Signature = Signatures->getOperand(0)->getOperand(0);
  return language_compiled_by(cast<MDString>(Signature)->getString().str().c_str());
}

mprof_language languageOf(const Function &F) {
  const DISubprogram *Own = F.getSubprogram();
  return Own && Own->getUnit() ? language_compiled_by(Own->getUnit()->getProducer().str().c_str())
                               : languageOf(*F.getParent());
}

} // namespace mprof
