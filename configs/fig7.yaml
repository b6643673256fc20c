title: Adversarial risk, latent model
caption: >
  Under an ℓ2 attack more features help at either scaling; under an ℓ∞ attack the scaling decides.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: 0.1}
figure: {columns: p, theory: [line, measured-band]}
claims:
  # The limit gives 0.41 at most, and four standard errors add a quarter to that.
  - {says: The ℓ2 adversarial risk at m/n = 100 is under 0.7 of that at 2, statement: latent-l2-improves,
     of: adv_risk, where: {p: 2}, at: 100, versus: {at: 2}, at_most: 0.7}
  # "Below" is a ratio under 1.
  - {says: The ℓ2 adversarial risk at m/n = 100 is below the best with m < n,
     statement: latent-l2-beats-underparameterized,
     of: adv_risk, where: {p: 2}, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  # The limit has the slope 0.96 here, and the standard error is 0.02.
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, statement: latent-linf-grows,
     of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.85, at_most: 1.15}
  # A constant has the slope 0 and log m has 0.12. Four standard errors add 0.08 to either side.
  - {says: For η = √log m the ℓ∞ adversarial risk is level or grows like log m at most, statement: latent-linf-level,
     of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.08, at_most: 0.2}
