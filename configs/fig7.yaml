title: Adversarial risk, latent model
caption: >
  Under an ℓ2 attack more features help at either scaling; under an ℓ∞ attack the scaling decides.
  Bands are the bounds (8), from each fit's own risk and norm.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: 0.1}
figure: {columns: p, theory: [line, measured-band]}
claims:
  - {says: The ℓ2 adversarial risk at m/n = 100 is under 0.7 of that at 2,
     of: adv_risk, where: {p: 2}, at: 100, versus: {at: 2}, at_most: 0.7}
  - {says: It is then below the best with m < n,
     of: adv_risk, where: {p: 2}, at: 100, versus: {over: {to: 0.999}, take: min}, at_most: 1}
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: For η = √log m it is nearly level, of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.1, at_most: 0.25}
