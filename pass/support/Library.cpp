// Recognises calls of library functions by name and type. TargetLibraryInfo will not do: it forgets
// them under -fno-builtin, and does not know most system calls.
#include "pass/support/Library.h"

#include "memprof/library.h"
#include "pass/support/Compat.h"
#include "pass/support/RustSymbols.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace mprof {
namespace {

struct KnownFunction {
  uint32_t Row;
  const char *Signature;
};

const StringMap<KnownFunction> &knownFunctions() {
  static const StringMap<KnownFunction> Known = {
#define LIBRARY(name, signature, traits, model) {#name, {LIBRARY_ROW_##name, signature}},
#include "memprof/library.def"
#undef LIBRARY
  };
  return Known;
}

char letterOf(const Type *T) {
  if (T->isPointerTy())
    return T->getPointerAddressSpace() == 0 ? 'p' : '?';
  if (T->isIntegerTy())
    return T->getIntegerBitWidth() <= 64 ? 'i' : '?';
  if (T->isFloatingPointTy())
    return 'f';
  return T->isVoidTy() || T->isEmptyTy() ? 'v' : '?';
}

const Function *calleeOf(const CallBase &Call) {
  return dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts());
}

// Newer rustcs mangle the names of the allocator, and the linker's --wrap renames the original.
std::string nameInTable(const Function &F) {
  std::string Path = F.getName().contains("__rustc") ? rustPath(F.getName()) : F.getName().str();
  StringRef Name = Path;
  if (F.hasExternalWeakLinkage())
    Name.consume_front("__real_");
  return Name.str();
}

// Each name also stands for its float and long double forms. lgamma is absent, as it sets signgam.
bool isMathematical(StringRef Name) {
  static const StringSet<> Names = {
      "acos",         "acosh",     "asin",   "asinh",     "atan",    "atan2",    "atanh",
      "cbrt",         "ceil",      "cos",    "copysign",  "cosh",    "erf",      "erfc",
      "exp",          "exp10",     "exp2",   "expm1",     "fabs",    "fdim",     "floor",
      "fma",          "fmax",      "fmin",   "fmod",      "hypot",   "ilogb",    "j0",
      "j1",           "jn",        "ldexp",  "llrint",    "log",     "log10",    "llround",
      "log1p",        "log2",      "logb",   "lrint",     "lround",  "pow",      "rint",
      "nearbyint",    "nextafter", "round",  "remainder", "scalbn",  "scalbln",  "sin",
      "sinh",         "sqrt",      "tan",    "tanh",      "tgamma",  "trunc",    "y0",
      "y1",           "yn",        "cabs",   "carg",      "cexp",    "clog",     "cpow",
      "csqrt",        "csin",      "ccos",   "ctan",      "csinh",   "ccosh",    "ctanh",
      "isinf",        "isnan",     "finite", "__isinf",   "__isnan", "__finite", "__signbit",
      "__fpclassify", "roundeven"};
  return Names.count(Name) ||
         ((Name.consume_back("f") || Name.consume_back("l")) && Names.count(Name));
}

bool isOtherwisePure(StringRef Name) {
  static const StringSet<> Names = {
      "abs",      "labs",     "llabs",    "imaxabs",  "div",     "ldiv",     "lldiv",    "ffs",
      "ffsl",     "ffsll",    "htonl",    "htons",    "ntohl",   "ntohs",    "isalnum",  "isalpha",
      "isascii",  "isblank",  "iscntrl",  "isdigit",  "isgraph", "islower",  "isprint",  "ispunct",
      "isspace",  "isupper",  "isxdigit", "tolower",  "toupper", "towlower", "towupper", "__mulsc3",
      "__muldc3", "__mulxc3", "__divsc3", "__divdc3", "__divxc3"};
  return Names.count(Name);
}

// The C++ library holds the only copy of std::string's members, so even the simplest are calls at
// -O0. Returns the rest of such a call's symbol, or nothing.
StringRef stringMember(const CallBase &Call) {
  StringRef Symbol = calleeOf(Call) ? calleeOf(Call)->getName() : "";
  bool IsMember = (Symbol.consume_front("_ZNK") || Symbol.consume_front("_ZN")) &&
                  Symbol.consume_front("St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE");
  return IsMember ? Symbol : "";
}

} // namespace

bool hasSignature(const FunctionType &Type, StringRef Signature) {
  std::string Actual = {letterOf(Type.getReturnType()), ':'};
  for (const llvm::Type *Parameter : Type.params())
    Actual += letterOf(Parameter);
  if (Signature.consume_back("*"))
    return hasPrefix(Actual, Signature);
  // A call without a prototype has the right parameters, but claims to take more.
  return Actual == Signature.rtrim('.');
}

LibraryCall findLibraryCall(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  if (!Callee || Callee->hasLocalLinkage() || Call.isMustTailCall() ||
      Call.arg_size() > MPROF_LIBRARY_ARGUMENTS)
    return {};
  auto Found = knownFunctions().find(nameInTable(*Callee));
  if (Found == knownFunctions().end() ||
      !hasSignature(*Call.getFunctionType(), Found->second.Signature))
    return {};
  unsigned Traits = library_traits(Found->second.Row);
  bool IsAllocator = Traits & (LIBRARY_ALLOCATES | LIBRARY_FREES) && stringMember(Call).empty();
  if (!Callee->isDeclarationForLinker() && !IsAllocator)
    return {};
  return {Found->second.Row,
          (Traits & (LIBRARY_FREES | LIBRARY_SYSTEM | LIBRARY_EARLY | LIBRARY_TWICE)) != 0,
          !library_runs_early(Traits)};
}

bool touchesNoMemory(const CallBase &Call) {
  if (Call.doesNotAccessMemory())
    return true;
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->isDeclarationForLinker() &&
         none_of(Call.args(), [](const Use &Value) { return Value->getType()->isPointerTy(); }) &&
         (isMathematical(Callee->getName()) || isOtherwisePure(Callee->getName()));
}

bool inspectsString(const CallBase &Call) {
  static const StringSet<> Members = {"ixEm",     "2atEm",    "4sizeEv", "6lengthEv",
                                      "5emptyEv", "5beginEv", "3endEv",  "5frontEv",
                                      "4backEv",  "4dataEv",  "5c_strEv"};
  return Members.count(stringMember(Call));
}

bool writesNoMemory(const CallBase &Call) {
  StringRef Member = stringMember(Call);
  return Call.onlyReadsMemory() || inspectsString(Call) || hasPrefix(Member, "4find") ||
         hasPrefix(Member, "7compare");
}

bool isBookkeeping(const CallBase &Call) {
  const auto *Builtin = dyn_cast<IntrinsicInst>(&Call);
  if (!Builtin)
    return false;
  constexpr Intrinsic::ID WithoutAccess[] = {Intrinsic::prefetch, Intrinsic::stackrestore,
                                             Intrinsic::vaend, Intrinsic::launder_invariant_group,
                                             Intrinsic::annotation};
  return !Call.mayReadOrWriteMemory() || Call.onlyAccessesInaccessibleMemory() ||
         Builtin->isAssumeLikeIntrinsic() ||
         is_contained(WithoutAccess, Builtin->getIntrinsicID()) ||
         none_of(Call.args(),
                 [](const Use &Value) { return Value->getType()->isPtrOrPtrVectorTy(); });
}

} // namespace mprof
