title: Adversarial ℓ∞ risk under four kinds of regularisation
caption: >
  Latent data with η = √m, and every strength at 0.01. Ridge and ℓ2 training grow fragile with m. The lasso
  and ℓ∞ training stay bounded, by shrinking towards β̂ = 0. Bands are the bounds (8).
realizations: 6
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: sqrt
estimator:
  - {name: [ridge, lasso], penalty: 0.01}
  - {name: adversarial, p: [2, inf], delta: 0.01}
attack: {p: inf, delta: 0.01}
figure:
  theory: [line, measured-band]
  ylim: [0.25, 40]
  wrap: 2
  panels:
    - where: {estimator: ridge}
    - where: {estimator: lasso}
    - where: {train_p: 2}
    - where: {train_p: inf}
claims:
  - {says: At m/n = 100 the ℓ∞ adversarial risk of ridge is over 5 times the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: ridge}, at: 100, at_least: 5}
  - {says: So is that of ℓ2 training, of: {adv_risk: 1, null_risk: -1}, where: {train_p: 2}, at: 100, at_least: 5}
  - {says: That of the lasso stays under twice the null risk,
     of: {adv_risk: 1, null_risk: -1}, where: {estimator: lasso}, at: 100, at_most: 2}
  - {says: So does that of ℓ∞ training, of: {adv_risk: 1, null_risk: -1}, where: {train_p: inf}, at: 100, at_most: 2}
  - {says: The lasso pays for it with a risk over 1.5 times that of ridge,
     of: risk, where: {estimator: lasso}, at: 100, versus: {where: {estimator: ridge}, at: 100}, at_least: 1.5}
  - {says: So does ℓ∞ training,
     of: risk, where: {train_p: inf}, at: 100, versus: {where: {estimator: ridge}, at: 100}, at_least: 1.5}
