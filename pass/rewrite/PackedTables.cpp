#include "pass/rewrite/PackedTables.h"

#include "pass/support/Language.h"

#include "llvm/IR/Function.h"
#include "llvm/Support/LEB128.h"

#include <array>
#include <cstring>

using namespace llvm;

namespace mprof {
namespace {

template <typename Element> using InnerRow = decltype(Element::Row);

// Some of a plan's rows come with more that only the pass needs.
template <typename Element> auto rowOf(const Element &Each) {
  if constexpr (is_detected<InnerRow, Element>::value)
    return Each.Row;
  else
    return Each;
}

template <typename Element> void packTable(raw_ostream &Out, const std::vector<Element> &Table) {
  using Words = std::array<uint32_t, sizeof(rowOf(Table[0])) / sizeof(uint32_t)>;
  Words Previous = {}, Current;
  static_assert(Previous.size() <= 32, "a bit for each");
  for (const Element &Each : Table) {
    auto Row = rowOf(Each);
    std::memcpy(Current.data(), &Row, sizeof Row);
    uint32_t Changed = 0;
    for (size_t Index = 0; Index < Current.size(); Index++)
      Changed |= uint32_t(Current[Index] != Previous[Index]) << Index;
    encodeULEB128(Changed, Out);
    for (size_t Index = 0; Index < Current.size(); Index++)
      if (uint32_t Difference = Current[Index] - Previous[Index])
        encodeULEB128(int32_t(Difference) < 0 ? ~(Difference << 1) : Difference << 1, Out);
    Previous = Current;
  }
}

template <typename... Tables> std::string packAll(const Plan &P, const Tables &...Each) {
  static_assert(sizeof(mprof_tables) == (4 + sizeof...(Each)) * sizeof(uint32_t));
  mprof_tables Header = {P.Places[0].function, P.Strings.add(P.F.getName()), P.CodeOffset,
                         languageOf(P.F), uint32_t(Each.size())...};
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  packTable(Out, std::vector{Header});
  (packTable(Out, Each), ...);
  return Out.str();
}

} // namespace

std::string packTables(const Plan &P) {
  return packAll(P, P.Places, P.Blocks, P.Spans, P.Shares, P.Sites, P.Fields, P.Calls, P.Loops,
                 P.SourceLoops, P.Scalars, P.Origins, P.Parts, P.Terms, P.Hints);
}

// Each place is matched with the latest that began with the same few bytes.
std::string packStrings(StringRef Bytes) {
  constexpr size_t ShortestCopy = 12;
  DenseMap<StringRef, size_t> Latest;
  std::string Packed;
  raw_string_ostream Out(Packed);
  size_t Written = 0;
  auto Write = [&](size_t At, size_t Copied, size_t From) {
    encodeULEB128(At - Written, Out);
    Out << Bytes.slice(Written, At);
    encodeULEB128(Copied, Out);
    encodeULEB128(At - From, Out);
    Written = At + Copied;
  };
  for (size_t At = 0; At + ShortestCopy <= Bytes.size(); At++) {
    auto [Known, IsNew] = Latest.try_emplace(Bytes.substr(At, ShortestCopy), At);
    size_t From = std::exchange(Known->second, At);
    if (IsNew || At < Written)
      continue;
    StringRef Rest = Bytes.substr(At, At - From);
    Write(At, std::mismatch(Rest.begin(), Rest.end(), Bytes.begin() + From).first - Rest.begin(),
          From);
  }
  Write(Bytes.size(), 0, Bytes.size());
  return Out.str();
}

} // namespace mprof
