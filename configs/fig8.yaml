title: The ℓ1 norm under four kinds of regularisation
caption: >
  Latent data with η = √m. Ridge and ℓ2 training let the ℓ1 norm grow with m, unless the radius is large
  enough to give β̂ = 0. The lasso and ℓ∞ training drive it to zero. A prediction ends where the fit keeps
  fewer than three coefficients, as the draws then vary too much.
realizations: 6
data:
  model: latent
  n: 100
  ratio: {from: 0.316, to: 10, points: 60, spacing: log}
  sigma2: 0.01
  scaling: sqrt
estimator:
  - {name: ridge, penalty: [0.01, 0.03, 0.05, 0.1, 0.3, 0.5, 1]}
  - {name: lasso, penalty: {from: 0.04, to: 0.16, points: 7}}
  - {name: adversarial, p: 2, delta: [0.01, 0.05, 0.08, 0.1, 0.2, 0.3, 0.4]}
  - {name: adversarial, p: inf, delta: {from: 0.02, to: 0.08, points: 7}}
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
  # The limit has slopes of 0.49 to 0.51, and the standard error is 0.02.
  - {says: "Corrected: ridge's ℓ1 norm grows like √m", statement: ridge-norm-growth,
     of: norm_1, where: {estimator: ridge}, over: {from: 2, to: 10}, take: slope, at_least: 0.4, at_most: 0.6}
  # The limit has slopes of 0.35 to 0.49 here, and the standard error is 0.01.
  - {says: "Corrected: under ℓ2 training with δ ≤ 0.1 the ℓ1 norm grows like √m, or a little more slowly",
     statement: ridge-norm-growth, of: norm_1, where: {train_p: 2, train_delta: {to: 0.1}},
     over: {from: 2, to: 10}, take: slope, at_least: 0.3, at_most: 0.6}
  # Exactly 0: these strengths are above the thresholds for β̂ = 0, which are about 0.33, 0.06 and 0.04.
  - {says: ℓ2 training with δ = 0.4 gives β̂ = 0 from m = n on, statement: large-radius-gives-zero,
     of: norm_1, where: {train_p: 2, train_delta: 0.4}, over: {from: 1}, at_most: 0}
  - {says: The lasso at 0.16 gives β̂ = 0 at m/n = 10, statement: sparse-norm-vanishes,
     of: norm_1, where: {penalty: 0.16}, at: 10, at_most: 0}
  - {says: ℓ∞ training with δ = 0.08 gives β̂ = 0 at m/n = 10, statement: sparse-norm-vanishes,
     of: norm_1, where: {train_p: inf, train_delta: 0.08}, at: 10, at_most: 0}
  # A single median has a standard error of about 10%, and their average 1.5%. Four of those, and 2% for n = 100.
  - {says: With ten or more coefficients the ℓ1 norm of the lasso at 0.04 is on average within 8% of its prediction,
     statement: sparse-norm-prediction, of: norm_1 / predicted_norm_1,
     where: {penalty: 0.04, predicted_support: {from: 10}}, take: mean, at_least: 0.92, at_most: 1.08}
  - {says: With ten or more coefficients that of ℓ∞ training with δ ≤ 0.03 is on average within 8% of its prediction,
     statement: sparse-norm-prediction, of: norm_1 / predicted_norm_1, take: mean,
     where: {train_p: inf, train_delta: {to: 0.03}, predicted_support: {from: 10}}, at_least: 0.92, at_most: 1.08}
