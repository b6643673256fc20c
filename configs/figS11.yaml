title: Risk and adversarial ℓ∞ risk of five estimators, isotropic features
caption: >
  Isotropic data with η = √m, and every strength at 0.01. With many features no estimator beats β̂ = 0 by
  much, but only the lasso and ℓ∞ training keep the adversarial risk bounded.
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
figure:
  panels: [{y: adv_risk}, {y: risk}]
claims:
  - {says: At m/n = 100 the ℓ∞ adversarial risk of ridge is over 5 times the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: ridge}, at: 100, at_least: 5}
  - {says: So is that of ℓ2 training, of: {adv_risk: 1, null_risk: -1}, where: {train_p: 2}, at: 100, at_least: 5}
  - {says: That of the lasso stays under twice the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: lasso}, at: 100, at_most: 2}
  - {says: So does that of ℓ∞ training, of: {adv_risk: 1, null_risk: -1}, where: {train_p: inf}, at: 100, at_most: 2}
  - {says: At m/n = 100 every risk is within 10% of the null risk,
     of: {risk: 1, null_risk: -1}, at: 100, error: true, at_most: 0.1}
