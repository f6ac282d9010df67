// The source view inlines accessors, but not one that asks about its own frame.
// RUN: %cxx -O0 -g %s -o %t && %run %t
struct Here {
  void *frame() const { return __builtin_frame_address(0); }
  void *caller() const { return __builtin_return_address(0); }
};

int main() {
  return Here().frame() == __builtin_frame_address(0) ||
         Here().caller() == __builtin_return_address(0);
}
