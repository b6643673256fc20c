title: Adversarial risk by radius, latent model
caption: >
  The experiment of figS7 at four radii. The curves for δ = 0 are the plain risk.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: 0.01
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: [0, 0.1, 0.5, 2]}
figure:
  rows: scaling
  panels:
    - {where: {p: 2}, theory: [line, band]}
    - {where: {p: inf}, theory: [line, upper]}
claims:
  - {says: On each draw the adversarial risk rises with δ, of: adv_risk, draws: true, steps: delta, at_least: 1}
  - {says: The ℓ2 adversarial risk at m/n = 100 is under 0.7 of that at 2,
     of: adv_risk, where: {p: 2, delta: {from: 0.1}}, at: 100, versus: {at: 2}, at_most: 0.7}
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, of: adv_risk, where: {p: inf, scaling: sqrt, delta: {from: 0.1}},
     over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: For η = √log m it is nearly level, of: adv_risk, where: {p: inf, scaling: sqrtlog, delta: {from: 0.1}},
     over: {from: 10, to: 100}, take: slope, at_least: -0.1, at_most: 0.25}
