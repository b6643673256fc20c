title: Risk and adversarial ℓ∞ risk of five estimators, isotropic features
caption: >
  Isotropic data with η = √m, and every strength at 0.01. With many features no estimator beats β̂ = 0 by
  much, but the adversarial risk keeps growing except under the lasso and ℓ∞ training.
realizations: 4
data:
  model: isotropic
  n: 100
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  r2: 16
  scaling: sqrt
estimator:
  - min-norm
  - {name: [ridge, lasso], penalty: 0.01}
  - {name: adversarial, p: [2, inf], delta: 0.01}
attack: {p: inf, delta: 0.01}
also:
  # These rows serve the claims alone.
  - data: {ratio: 100, r2: 1}
  - {realizations: 0, data: {ratio: 10000}, estimator: {name: lasso, penalty: 0.01}}
figure:
  where: {r2: 16, ratio: {to: 100}}
  panels: [{y: adv_risk}, {y: risk}]
claims:
  # "Fragile" is read as five times the null risk. The limits are 23 and 77 times.
  - {says: At m/n = 100 the ℓ∞ adversarial risk of ridge is over 5 times the null risk,
     statement: only-sparse-stay-robust, of: adv_risk / null_risk, where: {estimator: ridge}, at: 100, at_least: 5}
  - {says: At m/n = 100 that of ℓ2 training is over 5 times the null risk,
     statement: only-sparse-stay-robust, of: adv_risk / null_risk, where: {train_p: 2}, at: 100, at_least: 5}
  # "Robust" is read as twice the null risk, which β̂ = 0 has under any attack. For the lasso the limits are 1.1 and 7.6.
  - {says: At m/n = 100 that of ℓ∞ training is under twice the null risk,
     statement: only-sparse-stay-robust, of: adv_risk / null_risk, where: {train_p: inf}, at: 100, at_most: 2}
  - {says: At m/n = 100 and r² = 1 that of the lasso is under twice the null risk, statement: only-sparse-stay-robust,
     of: adv_risk / null_risk, where: {estimator: lasso, r2: 1}, at: 100, at_most: 2}
  - {says: "At r² = 16 it is over twice the null risk: the same penalty shrinks a larger signal less",
     of: adv_risk / null_risk, where: {estimator: lasso, r2: 16}, at: 100, at_least: 2}
  - {says: "The lasso recovers, however: at r² = 16 and m/n = 10⁴ its limit is under twice the null risk",
     statement: only-sparse-stay-robust,
     of: predicted_adv_risk / null_risk, where: {estimator: lasso, r2: 16}, at: 10000, at_most: 2}
  # With 100 features for each row, no estimator can explain over 1% of a random β. Sampling adds 1%.
  - {says: At r² = 1 every risk at m/n = 100 is within 2% of the null risk, statement: nothing-beats-zero,
     of: risk / null_risk, where: {r2: 1}, at: 100, error: true, at_most: 0.02}
  - {says: At r² = 16 no risk at m/n = 100 is more than 2% below the null risk, statement: nothing-beats-zero,
     of: risk / null_risk, where: {r2: 16}, at: 100, at_least: 0.98}
