title: Risk and adversarial ℓ∞ risk of five estimators, isotropic features
caption: >
  Isotropic data with η = √m, and every strength at 0.01. With many features no estimator beats β̂ = 0 by
  much, but the adversarial risk grows like m except under the lasso and ℓ∞ training.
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
  - data: {ratio: 100, r2: 1}
figure:
  where: {r2: 16}
  panels: [{y: adv_risk}, {y: risk}]
claims:
  - {says: At m/n = 100 the ℓ∞ adversarial risk of ridge is over 5 times the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: ridge}, at: 100, at_least: 5}
  - {says: So is that of ℓ2 training, of: {adv_risk: 1, null_risk: -1}, where: {train_p: 2}, at: 100, at_least: 5}
  - {says: That of ℓ∞ training stays under twice the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {train_p: inf}, at: 100, at_most: 2}
  - {says: At r² = 1 so does that of the lasso,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: lasso, r2: 1}, at: 100, at_most: 2}
  - {says: "At r² = 16 it does not: the same penalty shrinks a larger signal less",
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: lasso, r2: 16}, at: 100, at_least: 2}
  - {says: "It grows far more slowly than m, however", of: adv_risk, where: {estimator: lasso, r2: 16},
     over: {from: 40, to: 100}, take: slope, at_most: 0.6}
  - {says: At r² = 1 every risk at m/n = 100 is within 10% of the null risk,
     of: {risk: 1, null_risk: -1}, where: {r2: 1}, at: 100, error: true, at_most: 0.1}
  - {says: At r² = 16 it is within 20%,
     of: {risk: 1, null_risk: -1}, where: {r2: 16}, at: 100, error: true, at_most: 0.2}
