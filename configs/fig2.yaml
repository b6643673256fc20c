title: Weak features
caption: >
  Each feature is a noisy copy of the target. Whether the features are averaged or fitted, the risk
  falls as they are added while the ℓ∞ adversarial risk grows without bound.
data:
  model: weak-features
  n: 100
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  scaling: sqrt
estimator: [equal-weights, min-norm]
attack: {p: inf, delta: 0.1}
figure: {y: [risk, adv_risk], columns: estimator}
claims:
  # These two are exact, up to rounding.
  - {says: With equal weights the risk is 1/m, statement: weak-features-equal-weights,
     of: risk * m, where: {estimator: equal-weights}, error: true, at_most: 1e-9}
  - {says: With equal weights the ℓ∞ adversarial risk is 1/m + 2√(2/π)·δ + δ²m, statement: weak-features-equal-weights,
     of: adv_risk / (1 / m + 2 * sqrt(2 / pi) * delta + delta^2 * m),
     where: {estimator: equal-weights}, error: true, at_most: 1e-9}
  # The limit gives 0.16, and four standard errors add a quarter to that.
  - {says: The minimum-norm risk at m/n = 100 is under a quarter of that at 10, statement: weak-features-min-norm,
     of: risk, where: {estimator: min-norm}, at: 100, versus: {at: 10}, at_most: 0.25}
  # The limit has the slope 0.99 here, and the standard error is under 0.01.
  - {says: The minimum-norm ℓ∞ adversarial risk grows like m, statement: weak-features-min-norm,
     of: adv_risk, where: {estimator: min-norm}, over: {from: 10, to: 100}, take: slope, at_least: 0.95, at_most: 1.05}
