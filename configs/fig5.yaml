title: Norms of a random projection
caption: >
  A unit vector in m dimensions, projected on a random subspace of dimension n. Past m = n its ℓ2 norm
  falls like √(n/m), but its ℓ1 norm stays at √(2n/π).
realizations: 100
data:
  model: projection
  n: [100, 200, 400, 800]
  m: {from: 10, to: 10000, points: 50, spacing: log}
also:
  # These rows serve the claims alone.
  - data: {n: 100, m: [200, 10000], beta: sparse}
figure:
  x: m
  where: {beta: random}
  math: true
  panels:
    - {y: norm_2, ylabel: '$\|\Phi\beta\|_2 / \|\beta\|_2$'}
    - {y: norm_1, ylabel: '$\|\Phi\beta\|_1 / \|\beta\|_2$'}
claims:
  # A median of 100 draws has a standard error of 1% at n = 100. Every bound here allows five.
  - {says: From m = 2n on the ℓ2 norm is within 5% of √(n/m), statement: projection-l2,
     of: norm_2 / sqrt(n / m), where: {beta: random}, over: {from: 2}, error: true, at_most: 0.05}
  - {says: From m = 2n on the ℓ1 norm is within 5% of √(2n/π) = 0.8·√n, statement: projection-l1,
     of: norm_1 / sqrt(2 * n / pi), where: {beta: random}, over: {from: 2}, error: true, at_most: 0.05}
  - {says: "As printed: that holds for any β, and so for a one-hot β at m = 2n", statement: conjecture-10, printed: true,
     of: norm_1 / sqrt(2 * n / pi), where: {beta: sparse}, at: 2, error: true, at_most: 0.05}
  - {says: "Corrected: a one-hot β is within 5% of n/m + √(2n/π·(1 − n/m)), at m = 2n and at m = 100n",
     statement: conjecture-10,
     of: norm_1 / (n / m + sqrt(2 * n / pi * (1 - n / m))),
     where: {beta: sparse}, at: [2, 100], error: true, at_most: 0.05}
