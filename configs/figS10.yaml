title: The ℓ1 norm under four kinds of regularisation, isotropic features
caption: >
  The experiment of Fig. 8 on isotropic data. Again ridge and ℓ2 training let the ℓ1 norm grow like √m,
  while a strong enough lasso or ℓ∞ training drives it to zero.
realizations: 4
data:
  model: isotropic
  n: 100
  ratio: {from: 0.316, to: 10, points: 60, spacing: log}
  r2: 16
  scaling: sqrt
estimator:
  - {name: ridge, penalty: [0.008, 0.01, 0.03, 0.05, 0.1, 0.3, 0.5]}
  - {name: lasso, penalty: [0.01, 0.014, 0.016, 0.02, 0.04, 0.06, 0.08]}
  - {name: adversarial, p: 2, delta: [0.01, 0.03, 0.05, 0.06, 0.07, 0.08, 0.09]}
  - {name: adversarial, p: inf, delta: [0.005, 0.006, 0.007, 0.008, 0.01, 0.02, 0.03]}
figure:
  y: norm_1
  yscale: linear
  wrap: 2
  panels:
    - where: {estimator: ridge}
    - where: {estimator: lasso}
    - where: {train_p: 2}
    - where: {train_p: inf}
claims:
  # "Like m" is a slope within 0.15 of 1.
  - {says: "As printed: ridge's ℓ1 norm grows like m", statement: ridge-norm-growth, printed: true,
     of: norm_1, where: {estimator: ridge}, over: {from: 2, to: 10}, take: slope, at_least: 0.85, at_most: 1.15}
  # The limit has slopes of 0.42 to 0.53, and four standard errors add 0.08 to either side.
  - {says: "Corrected: ridge's ℓ1 norm grows like √m", statement: ridge-norm-growth,
     of: norm_1, where: {estimator: ridge}, over: {from: 2, to: 10}, take: slope, at_least: 0.34, at_most: 0.61}
  # The limit has slopes of 0.49 to 0.59, and four standard errors add 0.08 to either side.
  - {says: "Corrected: under ℓ2 training the ℓ1 norm grows like √m", statement: ridge-norm-growth,
     of: norm_1, where: {train_p: 2}, over: {from: 2, to: 10}, take: slope, at_least: 0.41, at_most: 0.67}
  # "Falls" is by a tenth or more. The limit falls to a seventh.
  - {says: Under the lasso at 0.08 the ℓ1 norm falls from m/n = 2 to 10, statement: sparse-norm-vanishes,
     of: norm_1, where: {penalty: 0.08}, at: 10, versus: {at: 2}, at_most: 0.9}
  # Exactly 0: the threshold for β̂ = 0, ‖Xᵀy‖∞/‖y‖₁, is about 0.013 there.
  - {says: ℓ∞ training with δ = 0.03 gives β̂ = 0 at m/n = 10, statement: sparse-norm-vanishes,
     of: norm_1, where: {train_p: inf, train_delta: 0.03}, at: 10, at_most: 0}
