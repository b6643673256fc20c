title: Sparse recovery with one radius for every noise level
caption: >
  Five of 200 coefficients are not zero. With δ = √(log m / n), the error of ℓ∞ training falls like σ²/n, or a little
  faster. One δ serves every noise level, as it does for the square-root lasso, while the lasso's penalty must follow σ.
  The price is about three times the error of the cross-validated lasso at worst, with little noise and few rows.
realizations: 16
data: {model: gaussian, n: [100, 200, 400, 800, 1600], m: 200, beta: i <= 5, sigma2: [0.0001, 0.01, 1]}
estimator:
  - {name: adversarial, p: inf, delta: sqrt(log(m) / n)}
  - {name: sqrt-lasso, penalty: sqrt(log(m) / n)}
  - {name: lasso, penalty: cv}
figure: {x: n, y: coef_error / sigma2, columns: sigma2, summary: mean, ylim: [0.012, 1.2]}
claims:
  # The theory has slopes of -1.1 to -1.25 here, and the standard error is 0.05.
  - {says: The error of ℓ∞ training falls like 1/n or a little faster, of: coef_error, where: {train_p: inf},
     along: n, summary: mean, take: slope, at_least: -1.45, at_most: -0.9}
  # In theory it is up to 2.95 times that of the best lasso. Four standard errors of 10% make 4.2.
  - {says: At every noise level and n it is under 4.2 times that of the cross-validated lasso, of: coef_error,
     where: {train_p: inf}, along: n, summary: mean, versus: {where: {estimator: lasso}}, at_most: 4.2}
  # The best penalty is in proportion to σ. Cross-validation finds it to within a factor of 2.
  - {says: The lasso's chosen penalty grows about tenfold when σ does, of: strength, where: {estimator: lasso},
     along: n, steps: sigma2, at_least: 5, at_most: 20}
