title: Adversarial ℓ∞ risk and the scaling of the inputs
caption: >
  Isotropic inputs of constant ℓ2 length (η = √m) become ever more fragile under an ℓ∞ attack as features
  are added. Inputs of constant ℓ∞ length (η = √log m) hardly do.
data:
  model: isotropic
  n: 100
  ratio: {from: 0.1, to: 100, points: 60, spacing: log}
  scaling: [sqrt, sqrtlog]
attack: {p: inf, delta: 0.1}
figure: {theory: [line, upper]}
claims:
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.8, at_most: 1.2}
  - {says: For η = √log m it is nearly level, of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.1, at_most: 0.25}
