title: Adversarial risk by noise level, latent model
caption: >
  The experiment of figS7 with noise of standard deviation 1, 0.5, 0.1 and 0 in the target. Noise raises
  the curves and leaves their shape.
data:
  model: latent
  n: 200
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  sigma2: [1, 0.25, 0.01, 0]
  scaling: [sqrt, sqrtlog]
attack: {p: [2, inf], delta: 0.1}
figure:
  rows: scaling
  panels:
    - {where: {p: 2}, theory: [line, band]}
    - {where: {p: inf}, theory: [line, upper]}
claims:
  - {says: At m/n = 100 the ℓ2 adversarial risk rises with the noise,
     of: adv_risk, where: {p: 2}, at: 100, steps: sigma2, at_least: 1}
  - {says: The ℓ2 adversarial risk at m/n = 100 is under 0.7 of that at 2,
     of: adv_risk, where: {p: 2}, at: 100, versus: {at: 2}, at_most: 0.7}
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: For η = √log m it is nearly level, of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.1, at_most: 0.25}
