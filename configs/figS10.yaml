title: The ℓ1 norm under four kinds of regularisation, isotropic features
caption: >
  The experiment of fig8 on isotropic data, where the theory covers all four estimators.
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
  - {says: "As printed: ridge's ℓ1 norm grows like m", printed: true,
     of: norm_1, where: {estimator: ridge}, over: {from: 2, to: 10}, take: slope, at_least: 0.8}
  - {says: "Corrected: it grows like √m",
     of: norm_1, where: {estimator: ridge}, over: {from: 2, to: 10}, take: slope, at_least: 0.3, at_most: 0.7}
  - {says: So it does under ℓ2 training, of: norm_1, where: {train_p: 2},
     over: {from: 2, to: 10}, take: slope, at_least: 0.3, at_most: 0.7}
  - {says: The lasso at 0.08 brings it under half of its peak by m/n = 10,
     of: norm_1, where: {penalty: 0.08}, at: 10, versus: {take: max}, at_most: 0.5}
  - {says: ℓ∞ training with δ = 0.03 gives β̂ = 0 at m/n = 10,
     of: norm_1, where: {train_p: inf, train_delta: 0.03}, at: 10, at_most: 0}
