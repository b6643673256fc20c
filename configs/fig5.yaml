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
  - data: {n: 100, m: [200, 10000], beta: sparse}
figure:
  x: m
  where: {beta: random}
  panels: [{y: norm_2, ylabel: ‖Φβ‖₂ / ‖β‖₂}, {y: norm_1, ylabel: ‖Φβ‖₁ / ‖β‖₂}]
claims:
  - {says: From m = 2n on the ℓ2 norm is √(n/m),
     of: {norm_2: 1, ratio: 0.5}, where: {beta: random}, over: {from: 2}, at_least: 0.95, at_most: 1.05}
  - {says: From m = 2n on the ℓ1 norm is about 0.8·√n,
     of: {norm_1: 1, n: -0.5}, where: {beta: random}, over: {from: 2}, at_least: 0.75, at_most: 0.87}
  - {says: "As printed (Conjecture 10): so it is for any β, a one-hot β at m = 2n too", printed: true,
     of: {norm_1: 1, n: -0.5}, where: {beta: sparse}, at: 2, at_least: 0.75, at_most: 0.87}
  - {says: "Corrected: for a one-hot β it holds once m is far above n",
     of: {norm_1: 1, n: -0.5}, where: {beta: sparse}, at: 100, at_least: 0.75, at_most: 0.87}
