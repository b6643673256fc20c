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
  # The limit has the slope 0.96 here, and the standard error is 0.02.
  - {says: For η = √m the ℓ∞ adversarial risk grows like m, statement: l1-growth-by-scaling,
     of: adv_risk, where: {p: inf, scaling: sqrt},
     over: {from: 10, to: 100}, take: slope, at_least: 0.85, at_most: 1.15}
  # A constant has the slope 0 and log m has 0.12. Four standard errors add 0.08 to either side.
  - {says: For η = √log m the ℓ∞ adversarial risk is level or grows like log m at most, statement: l1-growth-by-scaling,
     of: adv_risk, where: {p: inf, scaling: sqrtlog},
     over: {from: 10, to: 100}, take: slope, at_least: -0.08, at_most: 0.2}
