; Both of rustc's manglings are read, and a C++ name that ends like a hash is not mistaken for one.
; RUN: %cc -Wno-override-module %s -S -emit-llvm -o - | grep -o 'c"\\00.*' | tr -d '\n' > %t
; RUN: grep -F '\00<grid::Table<T> as core::ops::Index<(u8,&u8)>>::index\00' %t
; RUN: grep -F '\00grid::main::{''{closure}}\00' %t
; RUN: grep -F '\00grid::Table<u8>::get\00' %t
; RUN: grep -F '\00<grid::Table as grid::Shape>::area\00' %t
; RUN: grep -F '\00grid::h0123456789abcdef()\00' %t
target triple = "x86_64-unknown-linux-gnu"

define void @"_ZN84_$LT$grid..Table$LT$T$GT$$u20$as$u20$core..ops..Index$LT$$LP$u8$C$$RF$u8$RP$$GT$$GT$5index17h0123456789abcdefE"() {
  ret void
}

define void @"_ZN4grid4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.42"() {
  ret void
}

define void @_RNvMC4gridINtC4grid5TablehE3get() {
  ret void
}

define void @_RNvXC4gridNtC4grid5TableNtC4grid5Shape4area() {
  ret void
}

define void @_ZN4grid17h0123456789abcdefEv() {
  ret void
}
