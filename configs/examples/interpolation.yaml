title: Adversarial training starts to interpolate abruptly
caption: >
  With 200 features for 50 rows, ridge and the lasso fit the rows exactly only in the limit: their training error
  falls like the square of the penalty. Adversarial training fits them exactly at every radius below a threshold, which
  is about 0.7 for ℓ2 and 0.07 for ℓ∞. Just above the threshold its training error shoots up.
data: {model: isotropic, n: 50, m: 200}
estimator:
  - {name: adversarial, p: [2, inf], delta: {from: 0.003, to: 3, points: 31, spacing: log}}
  - {name: [ridge, lasso], penalty: {from: 0.003, to: 3, points: 16, spacing: log}}
figure: {x: strength, y: train_mse}
claims:
  # The prediction is 0 up to δ = 0.6 and 0.06. A threshold has a standard error of 6%. 1e-12 is for rounding.
  - {says: ℓ2 training fits the rows exactly for every δ up to 0.4, of: train_mse, where: {train_p: 2},
     along: strength, over: {to: 0.4}, at_most: 1e-12}
  - {says: ℓ∞ training fits the rows exactly for every δ up to 0.04, of: train_mse, where: {train_p: inf},
     along: strength, over: {to: 0.04}, at_most: 1e-12}
  # The limit gives 0.5, and the standard error is 10%.
  - {says: At δ = 0.3 the training error of ℓ∞ training is over a quarter of the null risk, of: train_mse / null_risk,
     where: {train_p: inf}, along: strength, at: 0.3, at_least: 0.25}
  # The residuals are in proportion to a small penalty. Up to 0.03 the next order lowers the slope by up to 0.05.
  - {says: The training error of ridge and of the lasso falls like the square of a small penalty, of: train_mse,
     where: {estimator: [ridge, lasso]}, along: strength, over: {to: 0.03}, take: slope, at_least: 1.9, at_most: 2.1}
