title: Adversarial risk by radius, latent model
caption: >
  The experiment of Fig. S.7 at four radii. The curves for δ = 0 are the plain risk.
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
  # Exact, since the attacks' balls are nested.
  - {says: On each draw the adversarial risk rises with δ, of: adv_risk, draws: true, steps: delta, at_least: 1}
  # The limit gives 0.54 at most, and four standard errors add a quarter to that.
  - {says: The ℓ2 adversarial risk at m/n = 100 is under 0.7 of that at 2, statement: latent-l2-improves,
     of: adv_risk, where: {p: 2, delta: {from: 0.1}}, at: 100, versus: {at: 2}, at_most: 0.7}
  # The limit has the slope 0.96 here, and the standard error is 0.02.
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, statement: latent-linf-grows,
     of: adv_risk, where: {p: inf, scaling: sqrt, delta: {from: 0.1}},
     over: {from: 10, to: 100}, take: slope, at_least: 0.85, at_most: 1.15}
  # A constant has the slope 0 and log m has 0.12. Four standard errors add 0.08 to either side.
  - {says: For η = √log m the ℓ∞ adversarial risk is level or grows like log m at most, statement: latent-linf-level,
     of: adv_risk, where: {p: inf, scaling: sqrtlog, delta: {from: 0.1}},
     over: {from: 10, to: 100}, take: slope, at_least: -0.08, at_most: 0.2}
