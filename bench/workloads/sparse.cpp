// Conjugate gradients on a 2-D Poisson matrix with Eigen (Debian: libeigen3-dev): indirect streams.
#include <Eigen/Sparse>
#include <cstdio>
#include <vector>

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
  const int side = 300, n = side * side;
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < n; i++) {
    entries.emplace_back(i, i, 4.0);
    for (int step : {1, side})
      if (i + step < n) {
        entries.emplace_back(i, i + step, -1.0);
        entries.emplace_back(i + step, i, -1.0);
      }
  }
  Eigen::SparseMatrix<double> matrix(n, n);
  matrix.setFromTriplets(entries.begin(), entries.end());
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(matrix);
  solver.setMaxIterations(100);
  double total = 0;
  for (int r = 0; r < rounds; r++)
    total += solver.solve(Eigen::VectorXd::Constant(n, r + 1.0)).eval().sum();
  std::printf("%.4g\n", total);
  return 0;
}
