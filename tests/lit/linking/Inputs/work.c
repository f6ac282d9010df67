volatile long cells[1000];

// Reads and writes each cell once.
__attribute__((noinline)) long work(int count) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    long value = cells[i] + i;
    cells[i] = value;
    sum += value;
  }
  return sum;
}
