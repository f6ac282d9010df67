// The symbols of rustc, in its legacy mangling and in v0.
#ifndef MEMPROF_PASS_SUPPORT_RUSTSYMBOLS_H
#define MEMPROF_PASS_SUPPORT_RUSTSYMBOLS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mprof {

// Such as `grid::Matrix::new<f64>`, without the hash. Empty for any other symbol.
std::string demangleRust(llvm::StringRef Symbol);

// Such as `grid::Matrix::new`: that name without generic arguments. Any other symbol itself.
std::string rustPath(llvm::StringRef Symbol);

} // namespace mprof

#endif
