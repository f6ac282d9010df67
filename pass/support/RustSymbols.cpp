#include "pass/support/RustSymbols.h"

#include "pass/support/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace mprof {
namespace {

// What stands between two dollar signs.
std::string unescape(StringRef Code) {
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
  if (unsigned Point = 0; Code.consume_front("u") && !Code.getAsInteger(16, Point))
    return ConvertCodePointToUTF8(Point, End) ? std::string(Bytes, End) : "?";
  return StringSwitch<const char *>(Code)
      .Case("SP", "@")
      .Case("BP", "*")
      .Case("RF", "&")
      .Case("LT", "<")
      .Case("GT", ">")
      .Case("LP", "(")
      .Case("RP", ")")
      .Case("C", ",")
      .Default("?");
}

void appendPart(std::string &Name, StringRef Part) {
  if (hasPrefix(Part, "_$"))
    Part = Part.drop_front();
  while (!Part.empty()) {
    if (Part.consume_front("..")) {
      Name += "::";
    } else if (Part.consume_front("$")) {
      Name += unescape(Part.split('$').first);
      Part = Part.split('$').second;
    } else {
      Name += Part.front();
      Part = Part.drop_front();
    }
  }
}

// It is a nested name of C++, whose last part is `h` and a hash.
std::string demangleLegacy(StringRef Parts) {
  constexpr size_t HashSize = 17;
  std::string Name;
  for (size_t Size = 0; !Parts.consumeInteger(10, Size) && Size < Parts.size();) {
    StringRef Part = Parts.take_front(Size);
    Parts = Parts.drop_front(Size);
    if (Size == HashSize && Part[0] == 'h' && all_of(Part.drop_front(), isHexDigit) &&
        Parts.split('.').first == "E")
      return Name;
    Name += Name.empty() ? "" : "::";
    appendPart(Name, Part);
  }
  return "";
}

// The index of the bracket that closes the one at `Open`.
size_t closingBracket(StringRef Name, size_t Open) {
  int Depth = 0;
  for (size_t At = Open; At < Name.size(); ++At) {
    Depth += Name[At] == '<';
    if (Name[At] == '>' && Name[At - 1] != '-' && !--Depth)
      return At;
  }
  return Name.size();
}

// v0 has `<Type>::method` where people write `Type::method`.
std::string withBareType(StringRef Name) {
  if (Name.size() < 2 || Name[0] != '<' || !(isAlpha(Name[1]) || Name[1] == '_'))
    return Name.str();
  size_t Close = closingBracket(Name, 0);
  StringRef Type = Name.slice(1, Close);
  size_t Arguments = Type.find('<');
  bool IsPlain =
      !Type.take_front(Arguments).contains(' ') &&
      (Arguments == StringRef::npos || closingBracket(Type, Arguments) + 1 == Type.size());
  return IsPlain ? (Type + Name.substr(Close + 1)).str() : Name.str();
}

} // namespace

std::string demangleRust(StringRef Symbol) {
  if (Symbol.consume_front("_ZN"))
    return demangleLegacy(Symbol);
  if (!hasPrefix(Symbol, "_R"))
    return "";
  std::string Mangled = Symbol.split('.').first.str(), Name = demangle(Mangled);
  if (Name == Mangled)
    return "";
  for (size_t Arguments = 0; (Arguments = Name.find("::<", Arguments)) != std::string::npos;)
    Name.erase(Arguments, 2); // as debuggers have it
  StringRef Path = Name;
  Path.consume_front("__rustc::"); // older versions did not mangle the allocator's functions
  return withBareType(Path);
}

std::string rustPath(StringRef Symbol) {
  std::string Name = demangleRust(Symbol);
  if (Name.empty())
    return Symbol.str();
  for (size_t Open = Name[0] == '<' ? closingBracket(Name, 0) : 0;
       (Open = Name.find('<', Open)) != std::string::npos;) {
    size_t End = closingBracket(Name, Open) + 1;
    Open -= Open > 2 && Name[Open - 1] == ':' ? 2 : 0;
    Name.erase(Open, End - Open);
  }
  return Name;
}

} // namespace mprof
