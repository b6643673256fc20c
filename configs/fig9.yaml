title: Adversarial ℓ∞ risk under four kinds of regularisation
caption: >
  Latent data with η = √m, and every strength at 0.01. Ridge and ℓ2 training grow fragile with m. The lasso
  and ℓ∞ training stay bounded, by shrinking towards β̂ = 0.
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
  # "Fragile" is read as five times the null risk. The limits are 18 and 26 times.
  - {says: At m/n = 100 the ℓ∞ adversarial risk of ridge is over 5 times the null risk,
     statement: only-sparse-stay-robust, of: adv_risk / null_risk, where: {estimator: ridge}, at: 100, at_least: 5}
  - {says: At m/n = 100 that of ℓ2 training is over 5 times the null risk,
     statement: only-sparse-stay-robust, of: adv_risk / null_risk, where: {train_p: 2}, at: 100, at_least: 5}
  # "Robust" is read as twice the null risk, which β̂ = 0 has under any attack.
  - {says: From m/n = 2 to 100 that of the lasso stays under twice the null risk, statement: only-sparse-stay-robust,
     of: adv_risk / null_risk, where: {estimator: lasso}, over: {from: 2, to: 100}, at_most: 2}
  - {says: From m/n = 2 to 100 that of ℓ∞ training stays under twice the null risk, statement: only-sparse-stay-robust,
     of: adv_risk / null_risk, where: {train_p: inf}, over: {from: 2, to: 100}, at_most: 2}
  # The limits give 10 and 13 times. Half of that leaves room for many standard errors.
  - {says: "The lasso pays for it: at m/n = 100 its risk is over 5 times that of ridge", statement: price-of-sparsity,
     of: risk, where: {estimator: lasso}, at: 100, versus: {where: {estimator: ridge}, at: 100}, at_least: 5}
  - {says: At m/n = 100 the risk of ℓ∞ training is over 5 times that of ridge, statement: price-of-sparsity,
     of: risk, where: {train_p: inf}, at: 100, versus: {where: {estimator: ridge}, at: 100}, at_least: 5}
  # Four standard errors, which are up to 4%. Past m/n = 50, ℓ∞ training keeps too few coefficients for a prediction.
  - {says: Off the peak and up to m/n = 50 all four ℓ∞ adversarial risks are within 15% of their predictions,
     of: adv_risk / predicted_adv_risk, over: [{to: 0.5}, {from: 2, to: 50}], error: true, at_most: 0.15}
