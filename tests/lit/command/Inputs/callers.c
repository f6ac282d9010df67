/* Each call of fill makes 2,000 stores. */
int first[1000], second[1000];

void fill(void) {
  for (int i = 0; i < 1000; i++) {
    first[i] = i;
    second[i] = i;
  }
}

void once(void) { fill(); }

void thrice(void) {
  for (int i = 0; i < 3; i++)
    fill();
}

int main(void) {
  once();
  thrice();
}
