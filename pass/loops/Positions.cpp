#include "pass/loops/Positions.h"

using namespace llvm;

namespace mprof {

PositionChain chainOf(const DILocation *At, const DILocation *Context) {
  PositionChain Chain;
  for (; At && At != Context; At = At->getInlinedAt())
    Chain.push_back(At);
  return Chain;
}

// The depth of a scope tells apart the loops of a nest that one macro expands to.
PositionKey PositionKeys::ofScope(const DILocalScope *Scope) {
  Scope = Scope->getNonLexicalBlockFileScope();
  if (auto Known = OfScope.find(Scope); Known != OfScope.end())
    return Known->second;
  const auto *Function = dyn_cast<DISubprogram>(Scope);
  PositionKey Key =
      Function ? hash_combine(Function->getLinkageName(), Function->getName(), Function->getLine())
               : hash_value(ofScope(cast<DILexicalBlockBase>(Scope)->getScope()));
  return OfScope[Scope] = Key;
}

PositionKey PositionKeys::of(ArrayRef<const DILocation *> Chain, Action Done) {
  hash_code Key = hash_value(Done);
  for (const DILocation *At : Chain)
    Key = hash_combine(Key, ofScope(At->getScope()), At->getLine(), At->getColumn());
  return Key;
}

} // namespace mprof
