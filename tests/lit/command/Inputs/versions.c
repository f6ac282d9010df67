/* The program of each version-N.json: -O0 -g, every analysis, and the caches of lit.cfg. */
_Alignas(64) long grid[1024][9];

int main(void) {
  for (int pass = 0; pass < 10; pass++)
    for (int column = 0; column < 9; column++)
      for (int row = 0; row < 1024; row++)
        grid[row][column] += row;
}
